package io.ashlar.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Range;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.Model.Calendar;
import io.ashlar.schema.star.SegmentSize;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays builds against a source in memory, where a row is only its day. */
class RangePlannerTest {
    private static final SegmentSize MONTH = new SegmentSize(1, ChronoUnit.MONTHS);
    private static final Instant NOW = Instant.parse("2024-03-10T12:00:00Z");

    private record Row(int id, LocalDate day) {}

    private final Map<String, List<Row>> source = new TreeMap<>();
    private final Map<Instant, List<Row>> stored = new HashMap<>();
    private List<Segment> segments = List.of();
    private List<PartitionRange> dropped = List.of();
    private List<SourceFile> surveyed = List.of();
    private Calendar calendar = Calendar.NONE;
    private boolean rawRows;
    private int ids;

    /** The source is then a table, in which a row's id is also its time of day. */
    private boolean table;

    @Test
    void aFirstBuildOfEverythingGivesWayToLaterRanges() {
        write("a", "01-05", "01-31");
        assertThat(read(build())).isEqualTo("[..., ...)");
        write("b", "02-10");
        assertThat(read(build("02-01", "03-01"))).isEqualTo("[2024-02-01, 2024-03-01)");
        assertThat(ranges()).isEqualTo("[..., 2024-02-01), [2024-02-01, 2024-03-01)");
        assertThat(build().read()).isEmpty();
    }

    @Test
    void anOpenEndDoesNotCoverRowsThatWereNeverRead() {
        write("a", "01-05");
        build();
        write("b", "02-10", "03-10");
        build("03-01", "04-01");
        assertThat(ranges()).isEqualTo("[..., 2024-02-10), [2024-03-01, 2024-04-01)");
    }

    @Test
    void aRangeWidensToTheSegmentsThatItCuts() {
        write("a", "01-05", "02-10", "03-15");
        build("01-01", "02-01");
        build("02-01", "03-01");
        assertThat(read(build("02-15", "04-01"))).isEqualTo("[2024-02-01, 2024-04-01)");
        assertThat(build("02-15", "04-01").read()).isEmpty();
    }

    @Test
    void segmentSizeCutsAndAStrayDateCostsOneEmptySegment() {
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", "02-10", "11-30", null);
        assertThat(read(build()))
                .isEqualTo("[2024-01-01, 2024-02-01), [2024-02-01, 2024-03-01), [2024-03-01, 2024-11-01), "
                        + "[2024-11-01, 2024-12-01), NULL");
        write("late", "02-11");
        assertThat(read(build())).isEqualTo("[2024-02-01, 2024-03-01)");
    }

    @Test
    void startAndLagBoundABuild() {
        calendar = new Calendar(day("02-01").atStartOfDay(), Duration.ofDays(2), null);
        write("a", "01-05", "02-10", "03-09");
        assertThat(read(build())).isEqualTo("[2024-02-01, 2024-03-08)");
        assertThat(build().read()).isEmpty();
    }

    @Test
    void purgedRowsAreKeptAndNewOnesAdded() {
        write("a", "01-05", null);
        write("b", "02-05");
        build();
        source.remove("a");
        write("c", "03-05");
        assertThat(read(build())).isEqualTo("[2024-03-05, ...)");
        assertThat(rows()).hasSize(4);
    }

    @Test
    void lateRowsDoNotCostPurgedOnes() {
        write("a", "01-05", "01-05", "01-06");
        build();
        source.remove("a");
        write("late", "01-05");
        assertThat(build().warnings()).singleElement().asString().contains("ashlar segments refresh sales");
        assertThatThrownBy(() -> build("01-01", "02-01")).hasMessageContaining("lacks rows that the segment holds");
        assertThat(rows()).hasSize(3);
        run(Scope.REFRESH, BuildOptions.CHANGES);
        assertThat(rows()).isEqualTo(source.get("late"));
    }

    @Test
    void rowsOfOtherDaysDoNotMakeALateFileAReplacement() {
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", "01-05");
        build();
        source.remove("a");
        write("today", "01-05", "03-01", "03-01");
        build();
        assertThat(rows()).filteredOn(row -> row.day().equals(day("01-05"))).hasSize(2);
    }

    @Test
    void aPurgeOnceSeenIsNotUndoneByManyLateRows() {
        write("a", "01-05");
        write("b", "02-05");
        build();
        Row purged = source.remove("a").get(0);
        build();
        write("late", "01-05", "01-05");
        assertThat(build().warnings()).singleElement().asString().startsWith("Not built");
        assertThat(rows()).contains(purged);
    }

    @Test
    void aMergedSegmentTakesLateRowsBesidePurgedOnes() {
        rawRows = true;
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", null);
        write("b", "02-05");
        build();
        merge(Range.all());
        source.remove("a");
        write("late", "02-05", null);
        RangePlan plan = build();
        assertThat(plan.warnings()).noneMatch(warning -> warning.startsWith("Not built"));
        assertThat(Ranges.text(plan.updated().get(0).blend().read())).isEqualTo("[2024-02-05, 2024-02-06)");
        assertThat(ranges()).isEqualTo("[2024-01-01, 2024-03-01), NULL");
        assertThat(rows()).hasSize(5).doesNotHaveDuplicates();
    }

    @Test
    void aRollingFileKeepsTheDaysThatLeftIt() {
        rawRows = true;
        calendar = new Calendar(null, null, MONTH);
        for (int first = 1; first <= 5; first++) {
            write("a", "01-0" + first, "01-0" + (first + 1), "01-0" + (first + 2));
            build();
        }
        assertThat(rows()).extracting(row -> row.day().getDayOfMonth()).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void aRenamedFileIsNotAPurge() {
        write("part-1", "01-05", "01-06", null);
        build();
        source.remove("part-1");
        write("part-2", "01-05", "01-06", "01-06", null);
        assertThat(build().warnings()).isEmpty();
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(source.get("part-2"));
    }

    @Test
    void aCorrectedDateMovesItsRow() {
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", "02-05", null);
        build();
        write("a", "01-05", "01-06", "01-07");
        build();
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(source.get("a"));
    }

    @Test
    void aRollingFileKeepsTheMonthsThatLeftIt() {
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", "02-05");
        build();
        write("a", "02-05", "03-05");
        build();
        assertThat(rows()).extracting(Row::day).containsExactly(day("01-05"), day("02-05"), day("03-05"));
    }

    @Test
    void aDroppedRangeComesBackOnlyWhenAskedFor() {
        write("a", "01-05", "02-05");
        dropped = List.of(new PartitionRange(null, day("02-01").atStartOfDay(), true, false));
        assertThat(read(build())).isEqualTo("[2024-02-01, ...)");
        assertThat(read(build("01-01", "02-01"))).isEqualTo("[2024-01-01, 2024-02-01)");
    }

    @Test
    void aTablePurgedInTheMiddleOfADayLosesNothing() {
        table = true;
        rawRows = true;
        write("t", "01-01", "01-01", "01-01", "01-02", "01-02", "01-02", "01-03", "01-03");
        build();
        List<Row> all = new ArrayList<>(rows());
        // The first purge ends within the first day. The second goes by another column, and spares a day's first row.
        List<Set<Integer>> purges = List.of(Set.of(0), Set.of(1, 2, 4), Set.of(3, 5, 6));
        for (int night = 0; night < purges.size(); night++) {
            Set<Integer> purged = purges.get(night);
            source.put(
                    "t",
                    source.get("t").stream()
                            .filter(row -> !purged.contains(row.id()))
                            .toList());
            write("night" + night, "01-1" + night);
            all.addAll(source.get("night" + night));
            assertThat(build().warnings()).singleElement().asString().startsWith("Kept");
            assertThat(rows()).containsExactlyInAnyOrderElementsOf(all);
        }
    }

    @ParameterizedTest
    @CsvSource({"a, 01-05", "a, 01-06", "a, 01-07", "b, 02-05", "b, 02-06", "a,"})
    void aDeletedRowIsACorrection(String file, String day) {
        for (int variant = 0; variant < 8; variant++) {
            RangePlannerTest test = new RangePlannerTest();
            test.table = (variant & 1) != 0;
            test.rawRows = (variant & 2) != 0;
            test.write("a", "01-05", "01-05", "01-06", "01-07", "01-07", null, null);
            test.write("b", "02-05", "02-05", "02-06");
            test.build();
            test.removeFirst(file, day);
            if ((variant & 4) != 0) {
                test.write("next", "01-20", test.table && "01-05".equals(day) ? "01-21" : "03-01");
            }
            assertThat(test.build().warnings())
                    .as("variant %s", variant)
                    .singleElement()
                    .asString()
                    .startsWith(
                            day == null
                                    ? "Took 1 row with no"
                                    : "Removed 1 row that the source no longer has, from [2024-" + day);
            test.assertMirrorsSource();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPurgeAndACorrectionFurtherInAreToldApart(boolean isTable) {
        table = isTable;
        rawRows = true;
        write("a", "01-01", "01-01", "01-02", "01-02", "01-03", "01-04", "01-04", "01-05");
        build();
        removeFirst("a", "01-01");
        removeFirst("a", "01-04");
        append("a", "01-06");
        assertThat(build().warnings()).hasSize(2);
        assertThat(rows()).extracting(Row::id).hasSize(8).contains(0).doesNotContain(5);
        removeFirst("a", "01-01");
        removeFirst("a", "01-02");
        build();
        assertThat(rows()).extracting(Row::id).hasSize(8).contains(0, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBuildOfAnotherRangeHidesNeitherAPurgeNorACorrection(boolean isTable) {
        table = isTable;
        calendar = new Calendar(null, null, new SegmentSize(1, ChronoUnit.DAYS));
        write("a", "01-01", "01-01", "01-02", "01-03", "01-03");
        build();
        removeFirst("a", "01-01");
        removeFirst("a", "01-03");
        append("a", "01-04");
        build("01-04", "01-05");
        build();
        assertThat(rows()).extracting(Row::id).hasSize(5).contains(0).doesNotContain(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPurgeThatSparesAStrayRowIsStillOne(boolean isTable) {
        table = isTable;
        rawRows = true;
        write("a", "01-01", "03-01");
        for (int i = 0; i < 20; i++) {
            append("a", "02-0" + (1 + i % 2));
        }
        build();
        source.put("a", source.get("a").subList(0, 2));
        assertThat(build().warnings()).singleElement().asString().startsWith("Kept");
        assertThat(rows()).hasSize(22);
    }

    @Test
    void aPartitionWrittenAnewUnderAnotherNameIsCorrected() {
        write("t/dt=1/part-a", "01-01");
        write("t/dt=2/part-a", "01-02", "01-02");
        build();
        source.remove("t/dt=2/part-a");
        write("t/dt=2/part-b", "01-02");
        write("t/dt=3/part-b", "01-03");
        assertMirrorsSource();
    }

    @Test
    void aRowThatLeavesATablesOldestDayForANewOneIsKnownByItsChecksum() {
        table = true;
        write("t", "01-01", "01-01", "01-02");
        build();
        List<Row> rows = source.get("t");
        source.put("t", List.of(rows.get(0), new Row(1, day("01-03")), rows.get(2)));
        assertMirrorsSource();
    }

    @Test
    void aRollingFileWithNoNewerDayKeepsItsOldest() {
        rawRows = true;
        write("a", "01-05", "01-05", "01-06", "01-06", "01-07");
        build();
        write("a", "01-06", "01-07", "01-07");
        assertThat(build().warnings()).singleElement().asString().endsWith("--from 2024-01-05 --to 2024-01-07");
        assertThat(rows()).extracting(row -> row.day().getDayOfMonth()).containsExactlyInAnyOrder(5, 5, 6, 6, 7, 7);
        write("a", "01-06", "01-06", "01-06", "01-07", "01-07");
        assertThat(build().warnings()).singleElement().asString().startsWith("Not built");
    }

    @Test
    void aTableIsFollowedWhereItsRowsHaveMoved() {
        table = true;
        calendar = new Calendar(null, null, new SegmentSize(1, ChronoUnit.DAYS));
        write("t", "01-01", "01-02", "01-02", "01-03", "01-04");
        build();
        redate("t", "01-02", "01-03");
        write("new", "01-05");
        assertThatThrownBy(() -> build("01-03", "01-04")).hasMessageContaining("would count twice");
        assertMirrorsSource();
        redate("t", "01-04", "01-09");
        assertMirrorsSource();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLossThatMayBeAMoveStopsTheBuildUntilItIsSettled(boolean raw) {
        for (Scope answer : List.of(Scope.REFRESH, Scope.RANGE)) {
            RangePlannerTest test = new RangePlannerTest();
            test.rawRows = raw;
            test.calendar = new Calendar(null, null, raw ? MONTH : new SegmentSize(1, ChronoUnit.DAYS));
            test.write("t", "01-01", "01-02", "01-03");
            test.write("wrong", "01-01", "01-02", "01-03");
            test.build();
            List<Row> before = test.rows();
            test.write("wrong", "01-03", "01-03");
            assertThat(test.settle(answer)).hasValue("01-01 to 01-03");
            if (answer == Scope.REFRESH) {
                test.assertMirrorsSource();
            } else {
                test.build();
                assertThat(test.rows()).hasSize(7).containsAll(before.subList(0, 5));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theOldestDayPutRightDoesNotPassForAPurge(boolean isTable) {
        table = isTable;
        calendar = new Calendar(null, null, MONTH);
        write("a", "01-05", "03-01", "03-02");
        build();
        redate("a", "01-05", "03-02");
        write("new", "03-03");
        assertThat(settle(Scope.REFRESH)).hasValue("01-05 to 01-06");
        assertMirrorsSource();
    }

    @Test
    void aTableThatIsEmptiedEachNightKeepsItsUndatedRows() {
        table = true;
        write("t", "01-01", null);
        build();
        write("t", "01-02");
        build();
        assertThat(rows()).hasSize(3);
    }

    @Test
    void aRefreshDoesNotCostPurgedRowsOutsideItsRange() {
        rawRows = true;
        write("a", "01-05");
        write("b", "02-05", "02-05");
        write("c", "02-06");
        build();
        Row purged = source.remove("a").get(0);
        source.remove("b");
        build();
        write("late", "02-05");
        run(Scope.REFRESH, BuildOptions.range(day("02-05"), day("02-06")));
        assertThat(rows())
                .containsExactlyInAnyOrder(
                        purged, source.get("late").get(0), source.get("c").get(0));
        assertThat(build().updated()).isEmpty();
    }

    @Test
    void withNoRawRowsSuchARefreshIsRefused() {
        write("a", "01-05");
        write("b", "02-05");
        build();
        source.remove("a");
        assertThatThrownBy(() -> run(Scope.REFRESH, BuildOptions.range(day("02-05"), day("02-06"))))
                .hasMessageEndingWith("give them up with: ashlar segments refresh sales");
        run(Scope.REFRESH, BuildOptions.range(day("01-01"), day("02-01")));
        assertThat(rows()).isEqualTo(source.get("b"));
    }

    @Test
    void noHistoryLosesOrRepeatsARow() {
        for (int seed = 0; seed < 400; seed++) {
            new RangePlannerTest().play(seed);
        }
    }

    @Test
    void aBuildFollowsAnyEditsThatSpareTheOldestDay() {
        for (int seed = 0; seed < 400; seed++) {
            RangePlannerTest test = new RangePlannerTest();
            Random random = new Random(seed);
            assertThatCode(() -> test.edit(random)).as("seed %s", seed).doesNotThrowAnyException();
        }
    }

    private void edit(Random random) {
        table = random.nextBoolean();
        rawRows = random.nextBoolean();
        if (random.nextBoolean()) {
            calendar = new Calendar(null, null, new SegmentSize(1 + random.nextInt(5), ChronoUnit.DAYS));
        }
        write("a", "01-01", "01-01", "01-03", "01-04", "01-04", "01-09", null);
        List<Row> rows = new ArrayList<>(source.get("a"));
        source.put("a", rows);
        for (int step = 0; step < 30; step++) {
            LocalDate day = day("01-02").plusDays(random.nextInt(12));
            int some = 2 + random.nextInt(rows.size());
            switch (random.nextInt(some < rows.size() ? 6 : 4)) {
                case 0 -> rows.add(new Row(ids++, random.nextInt(6) == 0 ? null : day));
                case 1 -> merge(Range.atLeast(day.atStartOfDay()));
                case 2 -> assertMirrorsSource();
                case 3 -> {
                    try {
                        run(Scope.RANGE, BuildOptions.range(day, day.plusDays(2)));
                    } catch (AshlarException e) {
                        assertThat(e).hasMessageStartingWith("Nothing was built");
                    }
                }
                case 4 -> rows.remove(some);
                default -> rows.set(some, new Row(rows.get(some).id(), day));
            }
        }
    }

    private void play(int seed) {
        Random random = new Random(seed);
        if (random.nextBoolean()) {
            calendar = new Calendar(null, null, new SegmentSize(1 + random.nextInt(20), ChronoUnit.DAYS));
        }
        boolean purges = random.nextBoolean();
        rawRows = random.nextBoolean();
        for (int step = 0; step < 25; step++) {
            List<Row> before = rows();
            List<String> files = List.copyOf(source.keySet());
            LocalDate day = day("01-01").plusDays(random.nextInt(100));
            switch (files.isEmpty() ? 0 : random.nextInt(6)) {
                case 0 -> {
                    // Each file has a day of its own, so that none can pass for another under a new name.
                    List<Row> rows =
                            new ArrayList<>(List.of(new Row(ids++, day("01-01").plusDays(101 + step))));
                    for (int i = random.nextInt(4); i > 0; i--) {
                        rows.add(new Row(
                                ids++,
                                random.nextInt(6) == 0 ? null : day.plusDays(i).minusDays(3)));
                    }
                    source.put("file" + step, rows);
                }
                case 1 -> source.get(files.get(random.nextInt(files.size()))).add(new Row(ids++, day));
                case 2 -> {
                    if (purges) {
                        source.remove(files.get(random.nextInt(files.size())));
                    }
                }
                case 3 -> {
                    assertThat(settle(Scope.RANGE).isEmpty() || purges)
                            .as("seed %s", seed)
                            .isTrue();
                    RangePlan plan = build();
                    if (plan.warnings().stream().noneMatch(warning -> warning.startsWith("Not built"))) {
                        source.values()
                                .forEach(rows ->
                                        assertThat(rows()).as("seed %s", seed).containsAll(rows));
                    }
                    RangePlan again = build();
                    assertThat(again.read()).as("seed %s", seed).isEmpty();
                    assertThat(again.updated()).as("seed %s", seed).isEmpty();
                }
                case 4 -> merge(Range.atLeast(day.atStartOfDay()));
                default -> buildRange(BuildOptions.range(day, day.plusDays(1 + random.nextInt(40))), purges, seed);
            }
            assertThat(rows()).as("seed %s", seed).doesNotHaveDuplicates();
            assertThat(lost(before)).as("seed %s", seed).isEmpty();
            assertOwnedOnce(seed);
        }
    }

    /** A purged row may go only where a later file has a row for its day, which reads as its replacement. */
    private List<Row> lost(List<Row> before) {
        Set<Row> now = Set.copyOf(rows());
        return before.stream()
                .filter(row -> !now.contains(row))
                .filter(row -> row.day() == null
                        || now.stream().noneMatch(other -> row.day().equals(other.day())))
                .toList();
    }

    private void buildRange(BuildOptions options, boolean purges, int seed) {
        try {
            run(Scope.RANGE, options);
        } catch (AshlarException e) {
            assertThat(purges).as("seed %s: %s", seed, e).isTrue();
            return;
        }
        PartitionRange asked = new PartitionRange(options.from(), options.to(), true, false);
        assertThat(rows()).as("seed %s", seed).containsAll(sourceRows(asked));
        assertThat(run(Scope.RANGE, options).read()).as("seed %s", seed).isEmpty();
    }

    private void assertOwnedOnce(int seed) {
        for (Segment segment : segments) {
            assertThat(stored.get(segment.built())).as("seed %s", seed).allMatch(row -> owns(segment.range(), row));
            assertThat(segments)
                    .as("seed %s", seed)
                    .filteredOn(other -> other.range().equals(segment.range())
                            || Ranges.overlap(Ranges.values(other.range()), Ranges.values(segment.range())))
                    .hasSize(1);
        }
    }

    private RangePlan build() {
        return run(Scope.CHANGES, BuildOptions.CHANGES);
    }

    private RangePlan build(String from, String to) {
        return run(Scope.RANGE, BuildOptions.range(day(from), day(to)));
    }

    private RangePlan run(Scope scope, BuildOptions options) {
        Survey survey = new Survey(table ? tableDays() : files(), segments, surveyed);
        RangePlan plan = new RangePlanner("sales", calendar, survey, segment -> false, segment -> false)
                .plan(scope, options, segments, dropped, NOW);
        List<Segment> after = new ArrayList<>(plan.kept());
        plan.read().forEach(range -> after.add(segment(range, sourceRows(range), survey.provenance(range))));
        plan.updated().forEach(update -> after.add(blend(update.blend(), update.provenance())));
        after.sort(Comparator.comparing(Segment::range, Ranges.ORDER));
        segments = after;
        surveyed = survey.files();
        return plan;
    }

    private List<SourceFile> tableDays() {
        List<SourceFile> parts = new ArrayList<>();
        sourceRows(PartitionRange.ALL).stream()
                .collect(Collectors.groupingBy(row -> Optional.ofNullable(row.day())))
                .forEach((day, rows) -> parts.add((day.isEmpty()
                                ? TableDays.undated(rows.size(), rows.hashCode())
                                : TableDays.day(day.get(), rows.size(), rows.hashCode()))
                        .traced(traces(rows))));
        return parts;
    }

    private SourceFile.Traces traces(List<Row> rows) {
        return new SourceFile.Traces(
                rows.stream().mapToLong(row -> new Random(row.id()).nextLong()).sum(),
                rows.get(0).id(),
                surveyed.stream()
                        .filter(TableDays::isDay)
                        .filter(part -> rows.stream()
                                .anyMatch(row -> row.id() == part.traces().earliest()))
                        .map(part -> part.days().get(0).first())
                        .filter(day -> !day.equals(rows.get(0).day()))
                        .toList());
    }

    /** Gives the rows of one day in a file another. */
    private void redate(String file, String from, String to) {
        source.put(
                file,
                source.get(file).stream()
                        .map(row -> day(from).equals(row.day()) ? new Row(row.id(), day(to)) : row)
                        .toList());
    }

    private void append(String file, String day) {
        source.put(
                file,
                Stream.concat(source.get(file).stream(), Stream.of(new Row(ids++, day(day))))
                        .toList());
    }

    private void removeFirst(String file, String day) {
        List<Row> rows = new ArrayList<>(source.get(file));
        rows.remove(rows.stream()
                .filter(row -> Objects.equals(row.day(), day == null ? null : day(day)))
                .findFirst()
                .orElseThrow());
        source.put(file, rows);
    }

    /** Builds, and answers a stop with one of the two commands that it names. Empty if there was no stop. */
    private Optional<String> settle(Scope answer) {
        try {
            build();
            return Optional.empty();
        } catch (AshlarException e) {
            Matcher named = Pattern.compile("refresh sales( --from 2024-(\\S+) --to 2024-(\\S+))'.*build sales\\1'")
                    .matcher(e.getMessage());
            if (!named.find()) {
                throw e;
            }
            run(answer, BuildOptions.range(day(named.group(2)), day(named.group(3))));
            return Optional.of(named.group(2) + " to " + named.group(3));
        }
    }

    private void assertMirrorsSource() {
        assertThat(build().warnings()).noneMatch(warning -> warning.matches("(Kept|Not built).*"));
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(sourceRows(PartitionRange.ALL));
    }

    private List<SourceFile> files() {
        return source.entrySet().stream()
                .map(file -> SourceFile.of(
                        file.getKey(),
                        file.getValue().toString(),
                        file.getValue().stream()
                                .filter(row -> row.day() == null)
                                .count(),
                        file.getValue().stream()
                                .map(Row::day)
                                .filter(Objects::nonNull)
                                .collect(Collectors.groupingBy(day -> day, Collectors.counting()))))
                .toList();
    }

    private void merge(Range<LocalDateTime> range) {
        List<Segment> after = new ArrayList<>(segments);
        for (Blend merge : Merges.within(segments, range)) {
            after.removeAll(merge.stored());
            after.add(blend(merge, Provenance.of(merge.stored())));
        }
        after.sort(Comparator.comparing(Segment::range, Ranges.ORDER));
        segments = after;
    }

    private Segment blend(Blend blend, Provenance provenance) {
        List<Row> rows = new ArrayList<>();
        blend.stored().forEach(segment -> rows.addAll(stored.get(segment.built())));
        for (PartitionRange range : blend.read()) {
            rows.removeIf(row -> owns(range, row));
            rows.addAll(sourceRows(range));
        }
        blend.added()
                .forEach(file -> source.get(file).stream()
                        .filter(row -> owns(blend.range(), row))
                        .forEach(rows::add));
        return segment(blend.range(), rows, provenance);
    }

    private Segment segment(PartitionRange range, List<Row> rows, Provenance provenance) {
        Instant built = Instant.ofEpochSecond(ids++);
        stored.put(built, rows);
        Cuboid raw = rawRows ? new Cuboid(null, List.of(), 0, List.of()) : null;
        return new Segment(
                "s" + ids, range, rows.size(), List.of(), raw, List.of(), Map.of(), provenance.print(), built);
    }

    private List<Row> sourceRows(PartitionRange range) {
        return source.values().stream()
                .flatMap(List::stream)
                .filter(row -> owns(range, row))
                .toList();
    }

    private static boolean owns(PartitionRange range, Row row) {
        return row.day() == null
                ? range.nulls()
                : Ranges.values(range).contains(row.day().atStartOfDay());
    }

    private List<Row> rows() {
        return segments.stream()
                .flatMap(segment -> stored.get(segment.built()).stream())
                .toList();
    }

    private void write(String file, String... days) {
        source.put(
                file,
                Stream.of(days)
                        .map(day -> new Row(ids++, day == null ? null : day(day)))
                        .toList());
    }

    private String ranges() {
        return Ranges.text(segments.stream().map(Segment::range).toList());
    }

    private static String read(RangePlan plan) {
        return Ranges.text(plan.read());
    }

    private static LocalDate day(String monthAndDay) {
        return LocalDate.parse("2024-" + monthAndDay);
    }
}
