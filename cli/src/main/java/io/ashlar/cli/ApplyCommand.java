package io.ashlar.cli;

import io.ashlar.manager.ApplyReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Checks and stores a model, and says what must be rebuilt.",
        footer = {"%nExample:", "  ashlar apply sales.json"})
final class ApplyCommand extends Subcommand {
    @Parameters(paramLabel = "MODEL.json", description = "The model file.")
    Path model = Path.of("");

    @Override
    void run() {
        Managers.check(main(), model);
        ApplyReport report = Managers.call(main(), manager -> manager.apply(model));
        streams().report(report.lines(), report.warnings());
    }
}
