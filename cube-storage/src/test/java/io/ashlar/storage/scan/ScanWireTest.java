package io.ashlar.storage.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.Fold;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScanWireTest {
    private static final Expr CODE = new Expr.Input(0, SqlType.INTEGER);
    private static final List<ScanInput> STORED = List.of(new ScanInput.Stored(2, SqlType.INTEGER));

    @Test
    void readsBackWhatItWrote() {
        ScanRequest request = request();
        ScanRequest read = ScanWire.readRequest(ByteBuffer.wrap(bytes(request)));
        assertThat(read.keys()).isEqualTo(request.keys());
        assertThat(read.folds()).isEqualTo(request.folds());
        assertThat(read.selection().filter()).isEqualTo(request.selection().filter());
        assertThat(read.selection().columnFilters())
                .isEqualTo(request.selection().columnFilters());
        List<ScanInput> inputs = read.selection().inputs();
        assertThat(inputs.get(0)).isEqualTo(STORED.get(0));
        assertThat(((ScanInput.Recoded) inputs.get(1)).table()).containsExactly(1, 0, Integer.MAX_VALUE);
        assertThat(((ScanInput.Mapped) inputs.get(2)).table().toList()).containsExactly("", "\uD83D\uDE00", null);
    }

    @Test
    void keepsAtHomeWhatCannotTravel() {
        Expr function = new Expr.Function("UPPER($0)", List.of(CODE), SqlType.BOOLEAN);
        ScanInput computed = new ScanInput.Computed(List.of(), columns -> columns.get(0));
        ScanInput large = new ScanInput.Recoded(0, new int[ScanWire.MAX_REQUEST_BYTES]);
        assertThat(ScanWire.writeRequest(selecting(STORED, function))).isEmpty();
        assertThat(ScanWire.writeRequest(selecting(STORED, negated(ScanWire.MAX_DEPTH + 1))))
                .isEmpty();
        assertThat(ScanWire.writeRequest(selecting(List.of(computed), Expr.Literal.TRUE)))
                .isEmpty();
        assertThat(ScanWire.writeRequest(selecting(List.of(STORED.get(0), large), Expr.Literal.TRUE)))
                .isEmpty();
    }

    @Test
    void refusesDeepNesting() {
        byte[] shallow = bytes(selecting(STORED, negated(1)));
        byte[] deeper = bytes(selecting(STORED, negated(2)));
        int level = deeper.length - shallow.length;
        int start = Arrays.mismatch(shallow, deeper);
        ByteBuffer deep = ByteBuffer.allocate(shallow.length + 100_000 * level).put(shallow, 0, start);
        for (int depth = 0; depth < 100_000; depth++) {
            deep.put(deeper, start, level);
        }
        deep.put(shallow, start, shallow.length - start).flip();
        assertThatThrownBy(() -> ScanWire.readRequest(deep)).hasMessageContaining("nested too deeply");
        ScanRequest deepest = selecting(STORED, negated(ScanWire.MAX_DEPTH));
        assertThat(ScanWire.readRequest(ByteBuffer.wrap(bytes(deepest)))).isEqualTo(deepest);
    }

    @Test
    void refusesARequestThatIsCutShortOrTooLarge() {
        byte[] bytes = bytes(request());
        for (int length = 0; length < bytes.length; length++) {
            ByteBuffer cut = ByteBuffer.wrap(bytes, 0, length);
            assertThatThrownBy(() -> ScanWire.readRequest(cut)).hasMessageContaining("malformed");
        }
        assertThatThrownBy(() -> ScanWire.readRequest(ByteBuffer.allocate(ScanWire.MAX_REQUEST_BYTES + 1)))
                .hasMessageContaining("too large");
        bytes[1] ^= 1;
        assertThatThrownBy(() -> ScanWire.readRequest(ByteBuffer.wrap(bytes))).hasMessageContaining("versions");
    }

    @Test
    void damageGivesARequestOrAClearError() {
        Random random = new Random(1);
        byte[] intact = bytes(request());
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            byte[] bytes = intact.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 32 : 256);
            try {
                ScanWire.readRequest(ByteBuffer.wrap(bytes));
            } catch (AshlarException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }

    private static Expr negated(int times) {
        return times == 0 ? Expr.Literal.TRUE : Exprs.predicate(Op.NOT, negated(times - 1));
    }

    private static ScanRequest selecting(List<ScanInput> inputs, Expr filter) {
        return new ScanRequest(new Selection(List.of(), inputs, filter), List.of(), List.of());
    }

    private static byte[] bytes(ScanRequest request) {
        return ScanWire.writeRequest(request).orElseThrow();
    }

    private static ScanRequest request() {
        Expr filter = Exprs.predicate(
                Op.IN,
                CODE,
                new Expr.Literal(Long.MIN_VALUE, SqlType.BIGINT),
                new Expr.Literal(new BigDecimal("-" + "9".repeat(36) + ".25"), SqlType.decimal(38, 2)),
                new Expr.Literal(Double.NaN, SqlType.DOUBLE),
                new Expr.Literal(null, SqlType.DATE));
        Selection selection = new Selection(
                List.of(
                        new Selection.ColumnFilter(0, LongSet.of(Long.MIN_VALUE, 3, 4, Long.MAX_VALUE)),
                        new Selection.ColumnFilter(1, LongSet.range(Long.MIN_VALUE, Long.MAX_VALUE)),
                        new Selection.ColumnFilter(4, LongSet.of())),
                List.of(
                        STORED.get(0),
                        new ScanInput.Recoded(0, new int[] {1, 0, Integer.MAX_VALUE}),
                        new ScanInput.Mapped(0, Vector.of(SqlType.VARCHAR, Arrays.asList("", "\uD83D\uDE00", null)))),
                filter);
        return new ScanRequest(
                selection,
                List.of(new GroupKey(CODE, 3), GroupKey.ofValues(new Expr.Input(2, SqlType.VARCHAR))),
                List.of(
                        new Fold(Measure.ROWS, Fold.Mode.VALUES, CODE),
                        new Fold(new Measure(Measure.Kind.DISTINCT, List.of(CODE), filter), Fold.Mode.IDS, null)));
    }
}
