package io.ashlar.storage.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans of a real local store, against a loop over the rows that were written. */
class CuboidScanTest {
    private static final int KEYS = 3;
    private static final int VALUE = 3;
    private static final int NULLABLE = 4;
    /** What the tests' own rows hold for NULL. */
    private static final long NULL = 13;

    private static final List<ScanInput> STORED = IntStream.rangeClosed(0, NULLABLE)
            .<ScanInput>mapToObj(column -> new ScanInput.Stored(column, SqlType.INTEGER))
            .toList();

    @TempDir
    Path folder;

    private StoreHandle store;

    @BeforeEach
    void open() {
        store = StoreHandle.openOrCreate(folder.resolve("store").toString());
    }

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"4 6 50", "1 3 5000", "3000 4 4", "12 40 2", "2 2 2", "1 100000 3"})
    void findsTheRowsThatALoopFinds(String shape) {
        Random random = new Random(shape.hashCode());
        int[] bounds = Stream.of((shape + " 1000 20").split(" "))
                .mapToInt(Integer::parseInt)
                .toArray();
        List<long[]> rows = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        for (int size : new int[] {140_000, 1, 9000}) {
            List<long[]> part = Stream.generate(() ->
                            IntStream.of(bounds).mapToLong(random::nextInt).toArray())
                    .limit(size)
                    .sorted(Arrays::compare)
                    .toList();
            parts.add(write(part));
            rows.addAll(part);
        }
        int[] recoding = random.ints(bounds[1], 0, 3).toArray();
        List<ScanInput> inputs = new ArrayList<>(STORED);
        inputs.add(new ScanInput.Recoded(1, recoding));
        inputs.add(new ScanInput.Mapped(5, Vector.of(SqlType.INTEGER, Arrays.asList(0L, 10L, null))));
        inputs.add(new ScanInput.Computed(List.of(VALUE), columns -> columns.get(0)));
        Function<long[], Long> mapped = row -> recoding[(int) row[1]] == 2 ? null : recoding[(int) row[1]] * 10L;

        for (int round = 0; round < 40; round++) {
            List<ScanSelection.ColumnFilter> filters = filters(random, bounds);
            long limit = random.nextInt(1000);
            boolean residual = random.nextInt(3) == 0;
            Expr filter = Exprs.and(List.of(
                    Exprs.predicate(Op.LESS, input(7), new Expr.Literal(limit, SqlType.INTEGER)),
                    Exprs.predicate(Op.IS_NOT_NULL, input(6))));
            ScanSelection selection = new ScanSelection(filters, inputs, residual ? filter : Expr.Literal.TRUE);
            List<long[]> expected = rows.stream()
                    .filter(row -> passes(row, filters))
                    .filter(row -> !residual || (row[VALUE] < limit && mapped.apply(row) != null))
                    .toList();
            CuboidScan scan = CuboidScan.of(store, cuboid(parts), filters);

            List<Batch> batches = new ArrayList<>();
            scan.read(selection, List.of(input(7)), QueryControl.unlimited())
                    .forEach(slice -> slice.get().drain(batches::add));
            assertThat(batches.stream()
                            .flatMap(batch -> batch.column(0).toList().stream())
                            .toList())
                    .as("%s", filters)
                    .isEqualTo(expected.stream().map(row -> row[VALUE]).toList());

            int key = random.nextInt(KEYS);
            ScanRequest request = new ScanRequest(
                    selection,
                    List.of(
                            random.nextBoolean() ? GroupKey.ofValues(input(6)) : new GroupKey(input(5), 3),
                            new GroupKey(input(key), bounds[key])),
                    List.of(AggregateSpec.ofValues(Measure.of(Measure.Kind.SUM, input(VALUE)))));
            Function<long[], Long> first =
                    request.keys().get(0).bound() == 0 ? mapped : row -> (long) recoding[(int) row[1]];
            Batch partial = scan.aggregate(request, QueryControl.unlimited());
            Batch sent = ScanCodec.readPartial(ByteBuffer.wrap(ScanCodec.writePartial(partial)), request);
            assertThat(IntStream.range(0, sent.size())
                            .boxed()
                            .collect(Collectors.toMap(
                                    row -> Arrays.asList(
                                            sent.column(0).get(row),
                                            sent.column(1).get(row)),
                                    row -> sent.column(2).longs()[row])))
                    .isEqualTo(expected.stream()
                            .collect(Collectors.groupingBy(
                                    row -> Arrays.asList(first.apply(row), row[key]),
                                    Collectors.summingLong(row -> row[VALUE]))));
        }
    }

    @Test
    void skipsBlocksOnLeadingAndLaterKeys() {
        // Five values of the first key, each with ten blocks that have one value of the second.
        Cuboid cuboid = counting(50, row -> row / (10 * Block.MAX_ROWS), row -> row / Block.MAX_ROWS % 10);
        assertThat(shape(cuboid)).containsExactly(50, 1);
        assertThat(shape(cuboid, filter(0, 2))).containsExactly(10, 1);
        assertThat(shape(cuboid, filter(1, 7))).containsExactly(5, 5);
        assertThat(shape(cuboid, filter(1, 0, 9), filter(0, 1, 2))).containsExactly(4, 3);
        assertThat(shape(cuboid, filter(VALUE, 5000))).containsExactly(1, 1);
        assertThat(shape(cuboid, filter(1, 10))).containsExactly(0, 0);
        assertThat(shape(cuboid, filter(NULLABLE))).containsExactly(0, 0);
        assertThat(CuboidScan.ofAtMost(store, cuboid, List.of(filter(1, 7)), 5 * Block.MAX_ROWS))
                .isPresent();
        assertThat(CuboidScan.ofAtMost(store, cuboid, List.of(filter(1, 7)), 5 * Block.MAX_ROWS - 1))
                .isEmpty();
    }

    @Test
    void mergesSlicesThatShareAGroup() {
        int size = 64 * Block.MAX_ROWS;
        CuboidScan scan = CuboidScan.of(store, counting(64, row -> row / 3, row -> 0), List.of());
        Batch partial = scan.aggregate(
                new ScanRequest(
                        new ScanSelection(List.of(), STORED, Expr.Literal.TRUE),
                        List.of(new GroupKey(input(0), size)),
                        List.of(AggregateSpec.ofValues(Measure.ROWS))),
                QueryControl.unlimited());
        assertThat(partial.column(0).toList())
                .isEqualTo(LongStream.rangeClosed(0, size / 3).boxed().toList());
        assertThat(partial.column(1).toList())
                .isEqualTo(LongStream.rangeClosed(0, size / 3)
                        .mapToObj(group -> Math.min(3, size - 3 * group))
                        .toList());
    }

    @Test
    void slicesByKeyRangeHoldWholeGroupsAndOthersAddUpToThem() {
        // Each code of the second key comes once under each of three values of the first.
        int codes = 20 * Block.MAX_ROWS;
        List<ScanSelection.ColumnFilter> filters =
                List.of(filter(0, 0, 2), new ScanSelection.ColumnFilter(1, LongRangeSet.range(5, codes - 2)));
        CuboidScan scan = CuboidScan.of(store, counting(60, row -> row / codes, row -> row % codes), filters);
        ScanRequest request = new ScanRequest(
                new ScanSelection(filters, STORED, Expr.Literal.TRUE),
                List.of(new GroupKey(input(1), 2 * codes)),
                List.of(AggregateSpec.ofValues(Measure.of(Measure.Kind.SUM, input(VALUE)))));
        List<List<Long>> expected = LongStream.rangeClosed(5, codes - 2)
                .mapToObj(code -> List.of(code, 2 * code + 2L * codes))
                .toList();

        List<Supplier<Batch>> ranges =
                scan.aggregateByKeyRange(request, 60, QueryControl.unlimited()).orElseThrow();
        assertThat(ranges).hasSizeGreaterThan(1);
        assertThat(groups(ranges).toList()).isEqualTo(expected);
        assertThat(scan.aggregateByKeyRange(request, 1, QueryControl.unlimited()))
                .isEmpty();

        List<Supplier<Batch>> slices = scan.aggregateInSlices(request, 7, QueryControl.unlimited());
        assertThat(slices).hasSize(6);
        Map<Long, Long> sums = new TreeMap<>();
        groups(slices).forEach(group -> sums.merge(group.get(0), group.get(1), Long::sum));
        assertThat(sums.entrySet().stream()
                        .map(sum -> List.of(sum.getKey(), sum.getValue()))
                        .toList())
                .isEqualTo(expected);
    }

    private static Stream<List<Long>> groups(List<Supplier<Batch>> slices) {
        return slices.stream()
                .map(Supplier::get)
                .flatMap(partial -> IntStream.range(0, partial.size())
                        .mapToObj(row -> List.of(
                                partial.column(0).longs()[row],
                                partial.column(1).longs()[row])));
    }

    @Test
    void anErrorOrACancellationEndsTheScan() {
        CuboidScan scan = CuboidScan.of(store, counting(64, row -> 0, row -> 0), List.of());
        Expr last = new Expr.Literal(64L * Block.MAX_ROWS - 1, SqlType.INTEGER);
        Expr gap = new Expr.Call(Op.SUBTRACT, List.of(input(VALUE), last), SqlType.INTEGER);
        Expr quotient = new Expr.Call(Op.DIVIDE, List.of(last, gap), SqlType.INTEGER);
        ScanRequest request = new ScanRequest(
                new ScanSelection(List.of(), STORED, Expr.Literal.TRUE),
                List.of(),
                List.of(AggregateSpec.ofValues(Measure.of(Measure.Kind.SUM, quotient))));
        QueryControl control = QueryControl.unlimited();
        assertThatThrownBy(() -> scan.aggregate(request, control))
                .isInstanceOfSatisfying(
                        AshlarException.class,
                        e -> assertThat(e.code()).isEqualTo(AshlarException.Code.DIVISION_BY_ZERO));
        control.cancel();
        assertThatThrownBy(() -> scan.aggregate(request, control)).hasMessageContaining("cancelled");
    }

    private static boolean passes(long[] row, List<ScanSelection.ColumnFilter> filters) {
        for (ScanSelection.ColumnFilter filter : filters) {
            long value = row[filter.column()];
            if (!filter.values().contains(value) || (filter.column() == NULLABLE && value == NULL)) {
                return false;
            }
        }
        return true;
    }

    private static List<ScanSelection.ColumnFilter> filters(Random random, int[] bounds) {
        List<ScanSelection.ColumnFilter> filters = new ArrayList<>();
        for (int column = 0; column < bounds.length; column++) {
            int bound = bounds[column];
            int first = random.nextInt(bound);
            if (random.nextInt(column < KEYS ? 2 : 4) == 0) {
                LongRangeSet set = switch (random.nextInt(4)) {
                    case 0 -> LongRangeSet.of(first);
                    case 1 -> LongRangeSet.range(first, random.nextInt(first, bound));
                    case 2 -> LongRangeSet.of(random.longs(3, 0, bound).toArray());
                    default -> LongRangeSet.of(random.longs(bound, 0, bound).toArray());
                };
                filters.add(new ScanSelection.ColumnFilter(column, set));
            }
        }
        Collections.shuffle(filters, random);
        return filters;
    }

    private List<Integer> shape(Cuboid cuboid, ScanSelection.ColumnFilter... filters) {
        CuboidScan scan = CuboidScan.of(store, cuboid, List.of(filters));
        assertThat(scan.rows()).isEqualTo((long) scan.blocks() * Block.MAX_ROWS);
        return List.of(scan.blocks(), scan.keyRanges());
    }

    private static ScanSelection.ColumnFilter filter(int column, long... members) {
        return new ScanSelection.ColumnFilter(column, LongRangeSet.of(members));
    }

    private static Expr input(int index) {
        return new Expr.Input(index, SqlType.INTEGER);
    }

    /** Full blocks whose value is the row's number. */
    private Cuboid counting(int blocks, IntToLongFunction first, IntToLongFunction second) {
        return cuboid(List.of(write(IntStream.range(0, blocks * Block.MAX_ROWS)
                .mapToObj(row -> new long[] {first.applyAsLong(row), second.applyAsLong(row), 0, row, 0})
                .toList())));
    }

    private static Cuboid cuboid(List<Part> parts) {
        return new Cuboid(null, List.of(0, 1, 2, 3, 4), KEYS, parts);
    }

    private Part write(List<long[]> rows) {
        List<Vector> columns = IntStream.rangeClosed(0, NULLABLE)
                .mapToObj(column -> Vector.of(
                        SqlType.INTEGER,
                        Lists.transform(rows, row -> column == NULLABLE && row[column] == NULL ? null : row[column])))
                .toList();
        String space = ChecksummedBlobs.space(Project.DEFAULT, "scanned");
        String staging = folder.resolve("staging").toUri().toString();
        try (PartWriter writer = new PartWriter(store.store(), space, staging, KEYS)) {
            writer.add(new Batch(rows.size(), columns));
            Part part = writer.finish();
            store.store().load(space, staging, List.of(part));
            return part;
        }
    }
}
