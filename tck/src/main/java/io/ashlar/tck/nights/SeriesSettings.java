package io.ashlar.tck.nights;

import io.ashlar.tck.fuzz.SeededRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the model of a series says, apart from its columns.
 *
 * @param days the period, where {@code keeps} is one
 * @param segmentSize empty for none
 */
record SeriesSettings(
        FixtureKind source,
        Keeps keeps,
        int days,
        boolean partitioned,
        String segmentSize,
        boolean autoMerge,
        boolean rawRows) {
    private static final List<String> SEGMENT_SIZES = List.of("", "", "day", "3 days", "week", "month");

    enum Keeps {
        PERIOD,
        UNSET,
        ALL
    }

    static SeriesSettings generate(FixtureKind source, Keeps keeps, SeededRandom random) {
        boolean rawRows = random.percent(75);
        boolean partitioned = keeps == Keeps.PERIOD || random.percent(80);
        String size = !partitioned ? "" : keeps == Keeps.PERIOD && !rawRows ? "day" : random.pick(SEGMENT_SIZES);
        return new SeriesSettings(
                source, keeps, random.between(2, 6), partitioned, size, partitioned && random.percent(40), rawRows);
    }

    /** With another {@code sourceKeeps} or {@code segmentSize}. Without raw rows, only single days can be sealed. */
    SeriesSettings redeclared(SeededRandom random) {
        if (partitioned && rawRows && random.percent(50)) {
            return new SeriesSettings(source, keeps, days, partitioned, random.pick(SEGMENT_SIZES), autoMerge, rawRows);
        }
        boolean maySeal = partitioned && (rawRows || keeps == Keeps.PERIOD);
        Keeps other = maySeal && random.percent(50) ? Keeps.PERIOD : random.pick(List.of(Keeps.UNSET, Keeps.ALL));
        return new SeriesSettings(source, other, random.between(2, 6), partitioned, segmentSize, autoMerge, rawRows);
    }

    /** The names under which a night with these settings is counted. */
    List<String> labels() {
        return List.of(
                source + ", sourceKeeps " + keeps,
                partitioned ? "segmentSize " + (segmentSize.isEmpty() ? "unset" : segmentSize) : "no partitionBy",
                "autoMerge " + autoMerge,
                "rawRows " + rawRows);
    }

    String model(FixtureTable facts, FixtureTable lookup, SourceFixture place) {
        String day = facts.column(FixtureColumn.DAY).name();
        String city = lookup.column(FixtureColumn.CITY).name();
        List<String> lines = new ArrayList<>(List.of(
                "\"name\": \"sales\", \"fact\": \"orders\", \"rawRows\": " + rawRows,
                "\"tables\": [%s, %s]".formatted(table(facts, place), table(lookup, place)),
                "\"joins\": [{\"table\": \"stores\", \"on\": {\"%s\": \"orders.%s\"}}]"
                        .formatted(
                                lookup.column(FixtureColumn.SHOP).name(),
                                facts.column(FixtureColumn.STORE).name()),
                """
                "cubes": [{"name": "totals", "dimensions": ["%1$s", "%2$s"], "cuboids": [["%1$s", "%2$s"], ["%2$s"]],
                  "measures": ["SUM(%3$s)", "SUM(%4$s)", "COUNT(DISTINCT %5$s)"], "budget": 0}]""".formatted(
                                day,
                                city,
                                facts.column(FixtureColumn.ID).name(),
                                facts.column(FixtureColumn.QUANTITY).name(),
                                facts.column(FixtureColumn.BUYER).name())));
        if (partitioned) {
            lines.add("\"partitionBy\": {\"column\": \"%s\"%s}"
                    .formatted(day, segmentSize.isEmpty() ? "" : ", \"segmentSize\": \"" + segmentSize + "\""));
        }
        if (autoMerge) {
            lines.add("\"autoMerge\": {\"sizes\": [\"week\", \"month\"], \"keepRecent\": \"1 day\"}");
        }
        if (keeps != Keeps.UNSET) {
            lines.add("\"sourceKeeps\": \"%s\"".formatted(keeps == Keeps.ALL ? "all" : days + " days"));
        }
        return "{" + String.join(",\n ", lines) + "}\n";
    }

    private String table(FixtureTable table, SourceFixture place) {
        List<String> renames = new ArrayList<>();
        for (FixtureColumn column : table.columns.values()) {
            for (int version = 1; version <= column.renames(); version++) {
                renames.add("\"%s\": \"%s\"".formatted(column.name(version), column.name(version - 1)));
            }
        }
        Set<String> excluded = new TreeSet<>(table.excluded);
        if (source == FixtureKind.POSTGRES || source == FixtureKind.POSTGRES_CHANGED_AT) {
            excluded.add(PostgresFixture.CHANGED_AT);
        }
        return "{\"name\": \"%s\", \"source\": %s, \"renamed\": {%s}, \"exclude\": %s}"
                .formatted(
                        table.name,
                        place.json(table),
                        String.join(", ", renames),
                        excluded.stream().map(name -> '"' + name + '"').toList());
    }
}
