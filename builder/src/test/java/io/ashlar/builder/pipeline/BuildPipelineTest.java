package io.ashlar.builder.pipeline;

import static io.ashlar.builder.pipeline.SnowflakeFiles.BUYER;
import static io.ashlar.builder.pipeline.SnowflakeFiles.DAY;
import static io.ashlar.builder.pipeline.SnowflakeFiles.FIRST_DAY;
import static io.ashlar.builder.pipeline.SnowflakeFiles.QTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.cubing.CubingStrategy;
import io.ashlar.builder.spark.StoredRowsReader;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BuildPipelineTest extends Builds {
    @ParameterizedTest
    @CsvSource({"LAYERED, 33554432", "IN_MEMORY, 33554432", "LAYERED, 1000000", "IN_MEMORY, 1000000", "AUTO, 1000000"})
    void everyStrategyAndBufferGivesTheGroupsOfTheFlatTable(CubingStrategy strategy, long bufferBytes) {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 20_000);
        Segment segment = build(sales.star(), EVERYTHING, new BuildTuning(strategy, bufferBytes))
                .segments()
                .get(0);

        assertHolds(segment, sales.flat());
        assertThat(segment.cuboids()).hasSameSizeAs(SnowflakeFiles.CUBOIDS);
        assertThat(segment.cuboids().get(0).parts()).hasSizeGreaterThan(bufferBytes < ROOMY.bufferBytes() ? 10 : 0);
        assertThat(keyOf(segment, segment.raw())).containsExactly(DAY);
    }

    @Test
    void theManifestKeepsItsPromises() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 3_000);
        BuildResult result = build(sales.star());
        Segment segment = result.segments().get(0);

        Map<Expr, StoredColumn> raw = StoredRowsReader.rawColumns(segment);
        assertThat(raw.keySet())
                .containsExactlyInAnyOrderElementsOf(sales.star().factColumns());
        assertThat(raw.keySet().stream().filter(column -> raw.get(column) instanceof StoredColumn.Plain))
                .containsExactly(QTY, SnowflakeFiles.PRICE, SnowflakeFiles.NOTE);
        assertThat(segment.columns())
                .contains(new StoredColumn.State(Measure.of(Measure.Kind.COUNT, SnowflakeFiles.REVENUE), true));
        assertThat(segment.lookupFingerprints()).containsOnlyKeys("stores", "depots", "regions");
        assertThat(segment.cuboids())
                .allSatisfy(cuboid -> assertThat(keyOf(segment, cuboid))
                        .endsWith(new Expr.Matched("stores"), new Expr.Matched("depots"), new Expr.Matched("regions")));
        assertThat(segment.columns())
                .filteredOn(
                        column -> column instanceof StoredColumn.Coded coded && coded.expr() instanceof Expr.Matched)
                .extracting(column -> ((StoredColumn.Coded) column).dictionary().size())
                .containsExactly(2, 1, 2);
        Segment stores = result.lookups().get(0).rows();
        assertThat(rows(stores, stores.raw())).containsExactlyInAnyOrderElementsOf(sales.stores);
        assertThat(stores.raw().parts()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"LAYERED", "IN_MEMORY"})
    void retriedTasksLoseAndDoubleNothing(CubingStrategy strategy) {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 5_000);
        List<Segment> segments = new ArrayList<>();
        int failed = TestSpark.failingFirstAttempts(
                () -> segments.addAll(build(sales.star(), EVERYTHING, new BuildTuning(strategy, 500_000))
                        .segments()));

        assertThat(failed).isGreaterThan(10);
        assertHolds(segments.get(0), sales.flat());
    }

    @Test
    void eachRangeGetsItsOwnRowsAndDistinctIdsHoldAcrossThem() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 6_000);
        sales.orders.sort(Comparator.comparing(order -> String.valueOf(order.get(3))));
        sales.orders.subList(0, 2_000).forEach(order -> order.set(0, FIRST_DAY.toEpochDay()));
        List<PartitionRange> ranges = List.of(days(null, 5), days(10, 20), days(100, 200), PartitionRange.NULLS);
        BuildTuning small = new BuildTuning(CubingStrategy.AUTO, 200_000);
        BuildResult first = build(sales.star(), ranges, small);
        BuildResult second = run(
                request(
                        sales.star(),
                        first.lookups(),
                        first.distinctDictionaries(),
                        List.of(days(20, null)),
                        List.of(),
                        false),
                small);

        List<Map<Expr, Object>> built = new ArrayList<>();
        Measure buyers = Measure.of(Measure.Kind.DISTINCT, BUYER);
        Aggregation union = new Aggregation(
                List.of(),
                List.of(new AggregateSpec(
                        Measure.of(Measure.Kind.DISTINCT, new Expr.Input(0, SqlType.OBJECT)),
                        AggregateSpec.Mode.STATES,
                        null)),
                1,
                QueryControl.unlimited());
        for (Segment segment : Iterables.concat(first.segments(), second.segments())) {
            List<Map<Expr, Object>> owned = sales.flat().stream()
                    .filter(fact -> owns(segment.range(), (Long) fact.get(DAY)))
                    .toList();
            assertHolds(segment, owned);
            built.addAll(owned);
            Cuboid cuboid = segment.cuboids().get(0);
            int column = Iterables.indexOf(
                    StoredRowsReader.columnsOf(segment, cuboid),
                    each -> each instanceof StoredColumn.State state
                            && state.measure().equals(buyers));
            cuboid.parts()
                    .forEach(part -> blocks(part, column + 1)
                            .drain(block -> union.add(Batch.of(block.read(column, SqlType.OBJECT, 0, block.rows())))));
        }
        assertThat(first.segments()).extracting(Segment::range).isEqualTo(ranges);
        assertThat(count(buyers, union.finish().column(0)).get(0)).isEqualTo(aggregate(buyers, built));
        assertThat(second.distinctDictionaries().get(0).runs())
                .hasSizeGreaterThan(1)
                .startsWith(first.distinctDictionaries().get(0).runs().get(0));
    }

    @Test
    void dictionariesPastATasksLimitAreWrittenByRange() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 4_000);
        List<Expr> dimensions = List.of(SnowflakeFiles.NOTE, SnowflakeFiles.PRICE);
        AggregateCall notes =
                SnowflakeFiles.call(AggregateCall.Kind.COUNT, true, Expr.Literal.TRUE, SnowflakeFiles.NOTE, QTY);
        Star star = sales.star(
                true, SnowflakeFiles.cube("fine", dimensions, List.of(notes), List.of(dimensions, List.of())));

        for (Segment segment : build(
                        star, List.of(days(null, 15), days(15, null)), new BuildTuning(CubingStrategy.AUTO, 50_000))
                .segments()) {
            assertHolds(
                    segment,
                    sales.flat().stream()
                            .filter(fact -> owns(segment.range(), (Long) fact.get(DAY)))
                            .toList());
        }
    }

    @Test
    void emptyTablesGiveEmptySegments() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 0);
        sales.regions.clear();
        Segment segment = build(sales.star()).segments().get(0);

        assertHolds(segment, List.of());
        assertThat(segment.raw().parts()).isEmpty();
    }

    @Test
    void anEmptyLookupMatchesNothing() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 200);
        sales.stores.clear();
        assertHolds(build(sales.star()).segments().get(0), sales.flat());
    }

    @Test
    void cubesWithOtherMeasuresShareNoParent() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 2_000);
        List<List<Expr>> cuboids = List.of(List.of(DAY, BUYER), List.of(DAY));
        Star star = sales.star(
                true,
                SnowflakeFiles.cube("one", List.of(DAY, BUYER), SnowflakeFiles.AGGREGATES.subList(0, 2), cuboids),
                SnowflakeFiles.cube("two", List.of(BUYER, DAY), SnowflakeFiles.AGGREGATES.subList(1, 7), cuboids),
                SnowflakeFiles.cube("twin", List.of(BUYER, DAY), SnowflakeFiles.AGGREGATES.subList(1, 7), cuboids));
        Segment segment = build(star).segments().get(0);

        assertHolds(segment, sales.flat());
        assertThat(segment.cuboids())
                .extracting(Cuboid::cube)
                .containsExactly("one", "one", "two", "two", "twin", "twin");
    }

    @ParameterizedTest
    @EnumSource(names = {"LAYERED", "IN_MEMORY"})
    void twoHundredDimensionsAndThreeHundredMeasures(CubingStrategy strategy) {
        List<Expr.Column> columns = IntStream.range(0, 200)
                .mapToObj(i -> SnowflakeFiles.fact("c" + i, SqlType.INTEGER))
                .toList();
        Random random = new Random(7);
        // Rows agree in their first hundred columns, so that order and groups are decided far into the key.
        List<List<Object>> rows = IntStream.range(0, 600)
                .mapToObj(row -> IntStream.range(0, 200)
                        .<Object>mapToObj(
                                i -> (long) (i < 100 || i % 30 > 0 ? (row % 5 * (i + 1)) % 7 : random.nextInt(3)))
                        .toList())
                .toList();
        List<AggregateCall> aggregates = IntStream.range(0, 300)
                .mapToObj(i -> SnowflakeFiles.call(
                        i < 200 ? AggregateCall.Kind.SUM : AggregateCall.Kind.MAX,
                        false,
                        Expr.Literal.TRUE,
                        columns.get(i % 200)))
                .toList();
        List<Expr> all = List.copyOf(columns);
        Cube cube = SnowflakeFiles.cube("wide", all, aggregates, List.of(all, all.subList(40, 170), List.of()));
        Star star = new Star(
                "wide",
                List.of(SnowflakeFiles.table(folder, "orders", columns, rows)),
                List.of(),
                Expr.Literal.TRUE,
                null,
                List.of(cube),
                true,
                false);

        assertHolds(
                build(star, EVERYTHING, new BuildTuning(strategy, 1_000_000))
                        .segments()
                        .get(0),
                rows.stream()
                        .map(row -> IntStream.range(0, 200).boxed().collect(Collectors.toMap(all::get, row::get)))
                        .toList());
    }

    @Test
    void aRepeatedKeyIsNamed() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 10);
        sales.regions.add(List.of("c1", 2L, "again"));

        assertThatThrownBy(() -> build(sales.star()))
                .isInstanceOf(AshlarException.class)
                .hasMessageStartingWith(
                        "The lookup table 'regions' repeats a key: more than one row has country = 'c1' and zone = 2.");
    }

    @Test
    void aLookupIsTheSameHoweverManyTasksWriteIt() {
        SnowflakeFiles sales = new SnowflakeFiles(folder, 500);
        BuildTuning tight = new BuildTuning(CubingStrategy.AUTO, 300);
        List<LookupSnapshot> whole = build(sales.star(), List.of(), ROOMY).lookups();
        Collections.reverse(sales.stores);
        List<LookupSnapshot> shared = build(sales.star(), List.of(), tight).lookups();
        for (int i = 0; i < whole.size(); i++) {
            Segment one = whole.get(i).rows();
            Segment many = shared.get(i).rows();
            assertThat(many.raw().parts()).hasSizeGreaterThan(1);
            assertThat(rows(many, many.raw())).isEqualTo(rows(one, one.raw()));
            assertThat(shared.get(i).fingerprints()).isEqualTo(whole.get(i).fingerprints());
        }
        assertHolds(
                run(request(sales.star(), shared, List.of(), EVERYTHING, List.of(), false), ROOMY)
                        .segments()
                        .get(0),
                sales.flat());

        Object city = sales.stores.get(5).get(1);
        sales.stores.get(5).set(1, sales.stores.get(0).set(1, city));
        Map<String, String> swapped =
                build(sales.star(), List.of(), tight).lookups().get(0).fingerprints();
        assertThat(Maps.difference(swapped, whole.get(0).fingerprints()).entriesDiffering())
                .containsOnlyKeys("city");
        sales.stores.add(sales.stores.get(5));
        assertThatThrownBy(() -> build(sales.star(), List.of(), tight)).hasMessageContaining("'stores' repeats a key");
    }

    @Test
    void aNewJoinChecksItsKeysInASnapshotThatIsKept() {
        Star star = new SnowflakeFiles(folder, 10).star();
        BuildResult first = build(star);
        List<Join> joins = new ArrayList<>(star.joins());
        joins.add(new Join(
                "homes",
                joins.get(0).table(),
                List.of(new Expr.Column("homes", "country", SqlType.VARCHAR)),
                List.of(BUYER),
                List.of()));
        Star joined = new Star(star.name(), star.tables(), joins, star.filter(), null, star.cubes(), true, false);

        assertThatThrownBy(() -> run(request(joined, first.lookups(), List.of(), EVERYTHING, List.of(), false), ROOMY))
                .hasMessageContaining("'stores' repeats a key: more than one row has country = 'c0'");
    }

    @Test
    void aPartitionValueThatIsNoDateIsNamed() {
        Expr.Column day = SnowflakeFiles.fact("day", SqlType.INTEGER);
        Table table =
                SnowflakeFiles.table(folder, "orders", List.of(day), List.of(List.of(20240229L), List.of(20230229L)));
        Cube cube = SnowflakeFiles.cube("days", List.of(day), List.of(), List.of());
        Star star = new Star(
                "days",
                List.of(table),
                List.of(),
                Expr.Literal.TRUE,
                new Partitioning(day, "yyyyMMdd"),
                List.of(cube),
                true,
                false);

        assertThatThrownBy(() -> build(star))
                .isInstanceOf(AshlarException.class)
                .hasMessageStartingWith(
                        "The partition column orders.day holds '20230229', which is not a date spelled as yyyyMMdd.");
    }

    @Test
    void aDryRunPlansAndWritesNothing() throws IOException {
        Star star = new SnowflakeFiles(folder, 2_000).star();
        List<Path> before = files();
        BuildResult lookupsOnly = run(request(star, List.of(), List.of(), List.of(), List.of(), true), ROOMY);
        BuildResult dry = run(request(star, lookupsOnly.lookups(), List.of(), EVERYTHING, List.of(), true), ROOMY);

        assertThat(files()).isEqualTo(before);
        assertThat(dry.segments()).isEmpty();
        assertThat(dry.plans().get(0).cuboids())
                .isEqualTo(build(star).plans().get(0).cuboids());
    }

    @Test
    void eachStepReportsFromStartToEnd() {
        Map<String, List<Double>> heard = new LinkedHashMap<>();
        progress = (step, fraction) ->
                heard.computeIfAbsent(step, unheard -> new ArrayList<>()).add(fraction);
        build(new SnowflakeFiles(folder, 100).star());

        assertThat(heard.keySet())
                .containsExactly(
                        "Reading lookups",
                        "Reading orders",
                        "Writing dictionaries",
                        "Joining and encoding",
                        "Planning cuboids",
                        "Cubing",
                        "Loading");
        assertThat(heard.values())
                .allSatisfy(fractions ->
                        assertThat(fractions).startsWith(0.0).endsWith(1.0).isSorted());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    private static PartitionRange days(Integer from, Integer to) {
        return new PartitionRange(
                from == null ? null : FIRST_DAY.plusDays(from).atStartOfDay(),
                to == null ? null : FIRST_DAY.plusDays(to).atStartOfDay(),
                true,
                false);
    }

    private static boolean owns(PartitionRange range, Long day) {
        if (day == null) {
            return range.nulls();
        }
        LocalDateTime time = LocalDate.ofEpochDay(day).atStartOfDay();
        return range.values()
                && (range.from() == null || !time.isBefore(range.from()))
                && (range.to() == null || time.isBefore(range.to()));
    }
}
