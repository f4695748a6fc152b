package io.ashlar.manager;

import io.ashlar.planner.ModelExpressions;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.model.Model.Pin;
import io.ashlar.schema.model.Model.TableSpec;
import io.ashlar.schema.model.StarResolver;
import io.ashlar.schema.model.Text;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.ModelVersion;
import io.ashlar.storage.catalog.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/** Turns a model file into a star: columns from the sources, types from Calcite, demands from the workloads. */
final class Drafter {
    private static final Pattern NOT_RELATIVE = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/.*|\\$\\{.*");

    private final ModelFile file;
    private final Project project;
    private final BuildEngine engine;
    private final Optional<ModelState> state;
    private final Map<String, String> described = new LinkedHashMap<>();

    private Drafter(ModelFile file, Project project, BuildEngine engine) {
        this.file = file;
        this.project = project;
        this.engine = engine;
        this.state = project.model(file.model().name().value());
    }

    static Draft draft(ModelFile file, Project project, BuildEngine engine) {
        return new Drafter(file, project, engine).draft();
    }

    private Draft draft() {
        List<Table> tables = file.model().tables().stream()
                .map(spec -> spec.location().at().blame(() -> table(spec)))
                .toList();
        List<String> warnings = new ArrayList<>();
        Star resolved = StarResolver.resolve(file.model(), tables, ModelExpressions::new);
        Partitioning time = resolved.partitioning();
        if (resolved.settings().stream() != null
                && time != null
                && !Set.of(SqlType.DATE, SqlType.TIMESTAMP)
                        .contains(time.column().type())) {
            throw new AshlarException(
                    AshlarException.Code.BAD_MODEL,
                    "%s is the time of the stream's events, so make it a TIMESTAMP or a DATE in \"columns\". Either takes ISO 8601 text or a count since 1970."
                            .formatted(time.column()));
        }
        Star served = Demands.add(resolved, Demands.ofWorkloads(resolved, file, warnings));
        Map<String, List<Demand>> learned = Demands.fitting(
                served, state.map(model -> model.history().learned()).orElse(Map.of()));
        ModelVersion version = new ModelVersion(file.text(), file.folder().toString(), Demands.add(served, learned));
        return new Draft(version, described, learned, warnings);
    }

    private Table table(TableSpec spec) {
        Source source = new Source(spec.kind(), location(spec), spec.options());
        if (source.kind().equals(Source.STREAM)) {
            return new Table(
                    spec.name(),
                    source,
                    spec.pins().stream()
                            .map(pin -> new Table.Field(pin.column().value(), pin.type()))
                            .toList());
        }
        Map<String, SqlType> pins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        spec.pins().forEach(pin -> pins.put(pin.column().value(), pin.type()));
        List<String> excluded = spec.exclude().stream().map(Text::value).toList();
        // A database's print takes reading all its rows, where describing it anew takes one short query.
        Optional<String> files = source.kind().equals(Source.JDBC)
                ? Optional.of(UUID.randomUUID().toString())
                : engine.fingerprint(source);
        String print = Prints.of(source, pins, excluded, files.orElse(""));
        described.put(spec.name().toString(), print);

        // Describing starts Spark, so it is skipped when it could say nothing new, or nothing at all.
        boolean unchanged = state.map(
                        model -> model.history().described().get(spec.name().toString()))
                .filter(print::equals)
                .isPresent();
        Optional<Table> known = state.flatMap(model -> find(Draft.of(model).star(), spec.name()))
                .or(() -> built(spec))
                .filter(table -> table.source().equals(source) && (unchanged || files.isEmpty()))
                .filter(table -> spec.pins().stream().map(Pin::column).allMatch(name -> has(table, name)));
        List<Table.Field> fields =
                known.map(Table::fields).orElseGet(() -> engine.describe(source, needed(spec, pins), excluded));

        Map<String, Table.Field> built = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        built(spec).ifPresent(table -> table.fields().forEach(field -> built.put(field.name(), field)));
        return new Table(
                spec.name(),
                source,
                fields.stream()
                        .filter(field -> isKept(field, spec))
                        .map(field -> built.getOrDefault(field.name(), field))
                        .map(field -> new Table.Field(field.name(), pins.getOrDefault(field.name(), field.type())))
                        .toList());
    }

    /** Older segments may hold the only copy of a column, so a source that has lost one must not drop it unasked. */
    private Map<String, SqlType> needed(TableSpec spec, Map<String, SqlType> pins) {
        Map<String, SqlType> needed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (spec.equals(file.model().fact()) && file.model().partitionBy() != null) {
            built(spec).stream()
                    .flatMap(table -> table.fields().stream())
                    .filter(field -> isKept(field, spec))
                    .forEach(field -> needed.put(field.name(), field.type()));
        }
        needed.putAll(pins);
        return needed;
    }

    /** The table as the project holds it, in this model or, for a shared lookup, in another. */
    private Optional<Table> built(TableSpec spec) {
        return project.models().stream()
                .filter(model -> !model.segments().isEmpty())
                .flatMap(model -> find(model.star(), spec.name()).stream())
                .findFirst();
    }

    private static Optional<Table> find(Star star, TableName name) {
        return star.tables().stream()
                .filter(table -> ProjectRules.same(table.name(), name))
                .findFirst();
    }

    private static boolean has(Table table, Text column) {
        return table.fields().stream().anyMatch(field -> column.is(field.name()));
    }

    private static boolean isKept(Table.Field field, TableSpec spec) {
        return spec.exclude().stream().noneMatch(name -> name.is(field.name()));
    }

    private String location(TableSpec spec) {
        String path = spec.location().value();
        return !spec.kind().equals(Source.PATH) || NOT_RELATIVE.matcher(path).matches()
                ? path
                : file.resolve(path).toString();
    }
}
