package io.ashlar.manager.init;

import io.ashlar.manager.TextFiles;
import io.ashlar.planner.ModelExpressions;
import io.ashlar.planner.Workload;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.schema.model.StarResolver;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.build.SourceStudy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A model file drafted from data, and from queries if there are some. It has been checked as a build would check it.
 *
 * @param notes what was chosen and why, a line each
 */
public record ModelDraft(String json, List<String> notes) {
    public static ModelDraft of(InitRequest request, BuildEngine engine, BuildProgress progress) {
        List<String> notes = new ArrayList<>();
        Flags flags = new Flags(request);
        Optional<Workload> workload = Optional.ofNullable(request.queries())
                .map(file -> new Workload(TextFiles.read(file, "file of queries", Workload.MOST_BYTES)));
        Set<TableName> queried =
                workload.map(queries -> tablesOf(queries, request)).orElse(Set.of());

        progress.report("Finding the tables", 0);
        List<Place> places = TableNames.settle(
                new FileGroups(engine, queried).merge(new Places(request, flags, engine).find()), queried, notes::add);
        flags.requireUsed(places);
        Map<KnownTable, Place> known = new LinkedHashMap<>();
        for (Place place : places) {
            progress.report("Reading " + place.name(), (double) known.size() / places.size());
            known.put(study(place, flags, engine, notes::add), place);
        }

        progress.report("Finding the joins", 0);
        List<KnownTable> tables = List.copyOf(known.keySet());
        LinkFinder finder = new LinkFinder(tables, new Keys(engine));
        List<Link> links = finder.find(
                workload.map(queries -> queries.joins(whole(tables))).orElse(Set.of()));
        Snowflake snowflake = Snowflake.around(facts(request, known, links, queried), links);
        explain(snowflake, tables, finder, request, notes::add);

        ModelText text = new ModelText(request, snowflake, known, flags);
        Function<CubeSketch, Star> resolver = cube -> StarResolver.resolve(
                ModelReader.read("The draft", text.write(cube)), whole(snowflake.tables()), ModelExpressions::new);
        CubeSketch cube = workload.flatMap(queries -> CubeFromQueries.draft(snowflake, queries, resolver, notes::add))
                .orElseGet(() -> CubeFromData.draft(snowflake, notes::add));
        Star checked = resolver.apply(cube);
        notes.add("Cube: %s, which SQL can also read as one flat table."
                .formatted(checked.cubes().get(0).name()));
        return new ModelDraft(text.write(cube), List.copyOf(notes));
    }

    private static Set<TableName> tablesOf(Workload workload, InitRequest request) {
        try {
            return workload.tables();
        } catch (AshlarException e) {
            throw new AshlarException(e.code(), request.queries() + ": " + e.getMessage(), e);
        }
    }

    private static KnownTable study(Place place, Flags flags, BuildEngine engine, Consumer<String> notes) {
        SourceStudy study = Flags.advising(
                place.label(), () -> engine.study(place.source(), flags.types(place), flags.excluded(place)));
        KnownTable table = new KnownTable(place.name(), study);
        if (table.columns.isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    place.label() + " has no column that can be stored. Leave it out.");
        }
        Set<String> pinned = TableNames.none();
        pinned.addAll(flags.types(place).keySet());
        table.columns.stream()
                .filter(column -> study.untyped() && Role.isDigitCode(column) && !pinned.contains(column.name))
                .forEach(Column::readAsText);
        Consumer<String> about = note -> notes.accept(table + ": " + note);
        place.notes().forEach(about);
        study.notes().forEach(about);
        Notes.list(about, "excluded, as lists and binary data cannot be stored", study.profile().unstorable().stream());
        return table;
    }

    private static KnownTable facts(
            InitRequest request, Map<KnownTable, Place> known, List<Link> links, Set<TableName> queried) {
        String chosen = request.fact();
        if (chosen == null) {
            List<KnownTable> asked = known.keySet().stream()
                    .filter(table -> queried.stream().anyMatch(name -> TableNames.same(name, table.name)))
                    .toList();
            return asked.isEmpty()
                    ? Snowflake.chooseFacts(List.copyOf(known.keySet()), links)
                    : Snowflake.chooseFacts(
                            asked,
                            links.stream()
                                    .filter(link -> asked.contains(link.from()))
                                    .toList());
        }
        return known.entrySet().stream()
                .filter(entry -> chosen.equalsIgnoreCase(entry.getKey().toString())
                        || entry.getValue().labels().contains(chosen))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> Flags.unknown(
                        "table",
                        chosen,
                        known.keySet().stream().map(KnownTable::toString).toList()));
    }

    private static void explain(
            Snowflake snowflake,
            List<KnownTable> tables,
            LinkFinder finder,
            InitRequest request,
            Consumer<String> notes) {
        snowflake.tables().forEach(table -> Notes.types(table, notes));
        KnownTable facts = snowflake.facts().table();
        notes.accept("Facts: %s, with %s%s."
                .formatted(
                        facts,
                        Notes.count(facts.rows, "row"),
                        tables.size() == 1 || request.fact() != null
                                ? ""
                                : snowflake.joins().isEmpty()
                                        ? ", because it is the largest (--fact chooses another)"
                                        : ", because it refers to the others (--fact chooses another)"));
        for (Snowflake.Node join : snowflake.joins()) {
            Optional.ofNullable(join.link()).ifPresent(link -> notes.accept(Notes.join(join, link)));
        }
        tables.stream()
                .filter(table -> !snowflake.tables().contains(table))
                .forEach(
                        table -> notes.accept(
                                "Left out: %s, because %s. Drafted and built alone, it is a table that SQL can join to these."
                                        .formatted(
                                                table,
                                                finder.obstacle(table)
                                                        .orElse(
                                                                "no column of the model seems to refer to a key of it. A query that joins it, given with --queries, would bring it in"))));
        notes.accept(TimeColumn.of(snowflake)
                .map(time -> "Time: %s, from %s to %s. Later builds read only the days that have changed."
                        .formatted(time, time.column().min, time.column().max))
                .orElse("Time: none, as no column of the facts holds only dates. Each build reads them all."));
    }

    private static List<Table> whole(Collection<KnownTable> tables) {
        return tables.stream().map(table -> table.table(table.columns)).toList();
    }
}
