package io.ashlar.tck.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A part whose aggregates follow from arithmetic. Its columns are a sort key, a group, an amount and a bitmap.
 *
 * @param blocks how many full blocks it has
 */
public record ArithmeticPart(Part part, int blocks) {
    public static final int GROUPS = 7;
    public static final int ROWS_PER_KEY = 1000;
    public static final int MEMBERS = 500;

    private static final Expr AMOUNT = new Expr.Input(1, SqlType.BIGINT);
    private static final List<ByteBuffer> BITMAPS =
            IntStream.range(0, MEMBERS).mapToObj(ArithmeticPart::bitmap).toList();

    public static ArithmeticPart write(StoreHandle handle, Path staging, int blocks) {
        int rows = blocks * Block.MAX_ROWS;
        return new ArithmeticPart(
                write(
                        handle,
                        staging,
                        1,
                        Batch.of(
                                longs(SqlType.INTEGER, rows, row -> row / ROWS_PER_KEY),
                                longs(SqlType.INTEGER, rows, row -> row % GROUPS),
                                longs(SqlType.BIGINT, rows, ArithmeticPart::amount),
                                Vector.of(
                                        SqlType.OBJECT,
                                        IntStream.range(0, rows)
                                                .mapToObj(row -> BITMAPS.get(member(row)))
                                                .toList()))),
                blocks);
    }

    /** Writes a part in a space of its own, since servers remember for minutes what was done to a table's regions. */
    public static Part write(StoreHandle handle, Path staging, int keyWidth, Batch rows) {
        String space = ChecksummedBlobs.space("default", UUID.randomUUID().toString());
        try (PartWriter writer =
                new PartWriter(handle.store(), space, staging.toUri().toString(), keyWidth)) {
            writer.add(rows);
            Part part = writer.finish();
            handle.store().load(space, staging.toUri().toString(), List.of(part));
            return part;
        }
    }

    private static long amount(long row) {
        return row * row % 1_000_003;
    }

    private static int member(long row) {
        return (int) (row / 999 * (row % GROUPS) % MEMBERS);
    }

    private static Vector longs(SqlType type, int rows, LongUnaryOperator value) {
        return Vector.ofLongs(type, LongStream.range(0, rows).map(value).toArray());
    }

    private static ByteBuffer bitmap(int member) {
        AggregateSpec ids = new AggregateSpec(
                Measure.of(Measure.Kind.DISTINCT, new Expr.Input(0, SqlType.INTEGER)), AggregateSpec.Mode.IDS, null);
        Aggregation one = new Aggregation(List.of(), List.of(ids), 1, QueryControl.unlimited());
        one.add(Batch.of(Vector.ofLongs(SqlType.INTEGER, member)));
        return (ByteBuffer)
                requireNonNull(AggregateStates.serialize(one.finish()).column(0).get(0));
    }

    /** By group: the count, the sum and, if asked for, the distinct members. */
    public static ScanRequest request(LongRangeSet keys, boolean members) {
        List<AggregateSpec> folds = new ArrayList<>(List.of(
                AggregateSpec.ofValues(Measure.ROWS), AggregateSpec.ofValues(Measure.of(Measure.Kind.SUM, AMOUNT))));
        if (members) {
            folds.add(new AggregateSpec(
                    Measure.of(Measure.Kind.DISTINCT, new Expr.Input(2, SqlType.OBJECT)),
                    AggregateSpec.Mode.STATES,
                    null));
        }
        return new ScanRequest(
                new ScanSelection(
                        List.of(new ScanSelection.ColumnFilter(0, keys)),
                        List.of(
                                new ScanInput.Stored(1, SqlType.INTEGER),
                                new ScanInput.Stored(2, SqlType.BIGINT),
                                new ScanInput.Stored(3, SqlType.OBJECT)),
                        Expr.Literal.TRUE),
                List.of(new GroupKey(new Expr.Input(0, SqlType.INTEGER), GROUPS)),
                folds);
    }

    public static LongRangeSet allKeys() {
        return LongRangeSet.range(0, Integer.MAX_VALUE);
    }

    /** Scans as a query does, checks the answer, and returns how many blocks were chosen. */
    public int scanAndCheck(StoreHandle handle, LongRangeSet keys, boolean members) {
        ScanRequest request = request(keys, members);
        CuboidScan scan = CuboidScan.of(
                handle,
                new Cuboid(null, List.of(0, 1, 2, 3), 1, List.of(part)),
                request.selection().columnFilters());
        check(scan.aggregate(request, QueryControl.unlimited()), keys);
        return scan.blocks();
    }

    public void check(Batch answer, LongRangeSet keys) {
        long[] counts = new long[GROUPS];
        long[] sums = new long[GROUPS];
        BitSet[] members = Stream.generate(BitSet::new).limit(GROUPS).toArray(BitSet[]::new);
        for (int row = 0; row < blocks * Block.MAX_ROWS; row++) {
            if (keys.contains(row / ROWS_PER_KEY)) {
                counts[row % GROUPS]++;
                sums[row % GROUPS] += amount(row);
                members[row % GROUPS].set(member(row));
            }
        }
        assertThat(answer.size()).isEqualTo(GROUPS);
        AggregateCall distinct =
                new AggregateCall(AggregateCall.Kind.COUNT, List.of(AMOUNT), true, Expr.Literal.TRUE, SqlType.BIGINT);
        for (int row = 0; row < GROUPS; row++) {
            int group = (int) answer.column(0).longs()[row];
            assertThat(answer.column(1).get(row)).isEqualTo(counts[group]);
            assertThat(answer.column(2).get(row)).isEqualTo(BigDecimal.valueOf(sums[group]));
            if (answer.columns().size() > 3) {
                assertThat(AggregateStates.finish(distinct, List.of(answer.column(3)))
                                .get(row))
                        .isEqualTo((long) members[group].cardinality());
            }
        }
    }
}
