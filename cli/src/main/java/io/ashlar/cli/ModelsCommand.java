package io.ashlar.cli;

import static io.ashlar.cli.output.Heading.number;
import static io.ashlar.cli.output.Heading.text;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.Units;
import io.ashlar.schema.star.Cube;
import io.ashlar.storage.catalog.ModelState;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "models",
        description = "Lists the models, or drops one.",
        footer = {"%nExamples:", "  ashlar models", "  ashlar models drop sales"},
        subcommands = ModelsCommand.Drop.class)
final class ModelsCommand extends Listing {
    @Override
    void run() throws IOException {
        print(
                List.of(
                        text("model"),
                        text("fact"),
                        text("cubes"),
                        number("segments"),
                        number("rows"),
                        number("bytes"),
                        text("state")),
                Managers.call(main(), CubeManager::models),
                model -> new Object[] {
                    model.name(),
                    model.star().fact().name(),
                    model.star().cubes().stream().map(Cube::name).collect(Collectors.joining(", ")),
                    model.segments().size(),
                    Units.rows(model.segments()),
                    model.segments().stream().mapToLong(Units::bytes).sum(),
                    model.pending() != null
                            ? "change pending"
                            : model.segments().isEmpty() ? "not built" : "built"
                });
    }

    @Command(
            name = "drop",
            description = "Drops a model and all that was built for it. Its sources are not touched.",
            footer = {"%nExample:", "  ashlar models drop sales"})
    static final class Drop extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The model.")
        String model = "";

        @Override
        void run() {
            ModelState dropped = Managers.call(main(), manager -> manager.dropModel(model));
            streams().print("Dropped the model '" + dropped.name() + "'.");
        }
    }
}
