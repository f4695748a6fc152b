package io.ashlar.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.QueryLimits;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.ScanCodec;
import io.ashlar.storage.scan.ScanKernel;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.testkit.Mutations;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What passes between a client and the coprocessor, spoilt. */
class ScanBytesTest {
    private static final Expr CODE = new Expr.Input(0, SqlType.INTEGER);
    private static final Expr AMOUNT = new Expr.Input(1, SqlType.BIGINT);
    private static final Expr NAME = new Expr.Input(3, SqlType.VARCHAR);
    private static final Block BLOCK = Block.of(ByteBuffer.wrap(BlockCodec.encode(Batch.of(
            Vector.ofLongs(SqlType.INTEGER, 0, 0, 1, 1, 2), Vector.ofLongs(SqlType.BIGINT, 5, -7, 1L << 40, 0, 9)))));
    private static final ScanRequest REQUEST = new ScanRequest(
            new ScanSelection(
                    List.of(new ScanSelection.ColumnFilter(0, LongRangeSet.of(0, 1, 2, 7))),
                    List.of(
                            new ScanInput.Stored(0, SqlType.INTEGER),
                            new ScanInput.Stored(1, SqlType.BIGINT),
                            new ScanInput.Recoded(0, new int[] {1, 0, 1}),
                            new ScanInput.Mapped(0, Vector.of(SqlType.VARCHAR, Arrays.asList("a", "é", null)))),
                    Exprs.predicate(
                            Op.NOT_EQUAL, AMOUNT, new Expr.Literal(new BigDecimal("2.50"), SqlType.decimal(9, 2)))),
            List.of(new GroupKey(new Expr.Input(2, SqlType.INTEGER), 2), GroupKey.ofValues(NAME)),
            List.of(
                    AggregateSpec.ofValues(Measure.ROWS),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.SUM, AMOUNT)),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.MAX, NAME)),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.MOMENTS, AMOUNT)),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.HYPERLOGLOG, AMOUNT)),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.QUANTILES, AMOUNT)),
                    AggregateSpec.ofValues(Measure.of(Measure.Kind.DISTINCT, NAME)),
                    new AggregateSpec(Measure.of(Measure.Kind.DISTINCT, CODE), AggregateSpec.Mode.IDS, null)));

    @Test
    void aScanRequestIsRefusedOrRunsWithinItsMemory() {
        byte[] intact = ScanCodec.writeRequest(REQUEST).orElseThrow();
        Mutations.run(10_000, random -> {
            ScanRequest request = ScanCodec.readRequest(ByteBuffer.wrap(Mutations.bytes(random, intact)));
            byte[] written = ScanCodec.writeRequest(request).orElseThrow();
            assertThat(ScanCodec.writeRequest(ScanCodec.readRequest(ByteBuffer.wrap(written))))
                    .contains(written);
            try {
                ScanCodec.writePartial(scan(request));
            } catch (RuntimeException e) {
                // The coprocessor turns whatever is thrown into a refusal, and the client then does the work.
            }
        });
    }

    @Test
    void theReplyToAScanIsMergedOrRefused() {
        byte[] intact = ScanCodec.writePartial(scan(REQUEST));
        byte[] version = Arrays.copyOf(intact, Integer.BYTES);
        byte[] block = Arrays.copyOfRange(intact, Integer.BYTES, intact.length);
        Mutations.run(5000, random -> {
            byte[] reply = Bytes.concat(version, ForgedBlocks.resealed(Mutations.bytes(random, block)));
            Aggregation merged = kernel(REQUEST).aggregation();
            merged.merge(ScanCodec.readPartial(ByteBuffer.wrap(reply), REQUEST, BLOCK.rows()));
            AggregateStates.serialize(merged.finish());
        });
    }

    private static Batch scan(ScanRequest request) {
        ScanKernel kernel = kernel(request);
        kernel.add(BLOCK);
        return kernel.aggregation().finish();
    }

    private static ScanKernel kernel(ScanRequest request) {
        return new ScanKernel(
                request, 1, Block.MAX_ROWS, new QueryControl(new QueryLimits(16 << 20, Duration.ZERO, Long.MAX_VALUE)));
    }
}
