package io.ashlar.cli;

import static io.ashlar.cli.output.Heading.number;
import static io.ashlar.cli.output.Heading.text;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.Units;
import io.ashlar.schema.star.Cube;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.Project;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "models",
        description = "Lists the models, or drops, disables or enables one.",
        footer = {"%nExamples:", "  ashlar models", "  ashlar models drop sales"},
        subcommands = {ModelsCommand.Drop.class, ModelsCommand.Disable.class, ModelsCommand.Enable.class})
final class ModelsCommand extends Listing {
    @Override
    void run() throws IOException {
        Project project = Managers.call(main(), CubeManager::current);
        print(
                List.of(
                        text("model"),
                        text("fact"),
                        text("cubes"),
                        number("segments"),
                        number("rows"),
                        number("bytes"),
                        text("state")),
                project.models(),
                model -> new Object[] {
                    model.name(),
                    model.star().fact().name(),
                    model.star().cubes().stream().map(Cube::name).collect(Collectors.joining(", ")),
                    model.segments().size(),
                    Units.rows(model.segments()),
                    model.segments().stream().mapToLong(Units::bytes).sum(),
                    !project.isEnabled(model.name(), null)
                            ? "disabled"
                            : model.pending() != null
                                    ? "change pending"
                                    : model.segments().isEmpty() ? "not built" : "built"
                });
    }

    /** Switches queries of a model, or of one of its cubes, off or on. */
    abstract static class Switch extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The model.")
        String model = "";

        @Option(names = "--cube", paramLabel = "CUBE", description = "Only this cube of it.")
        @Nullable
        String cube;

        final void set(boolean enabled) {
            Managers.call(main(), manager -> {
                manager.setEnabled(model, cube, enabled);
                return model;
            });
            streams().print("'%s' is %s.".formatted(cube == null ? model : cube, enabled ? "enabled" : "disabled"));
        }
    }

    @Command(
            name = "disable",
            description = "Refuses queries of a model, and stops its schedule. What is built stays.",
            footer = {"%nExample:", "  ashlar models disable sales"})
    static final class Disable extends Switch {
        @Override
        void run() {
            set(false);
        }
    }

    @Command(
            name = "enable",
            description = "Undoes 'disable'.",
            footer = {"%nExample:", "  ashlar models enable sales"})
    static final class Enable extends Switch {
        @Override
        void run() {
            set(true);
        }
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
