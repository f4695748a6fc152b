package io.ashlar.engine.window;

import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.Set;

/** The functions that depend only on where a row stands in its partition. */
final class RankEvaluator implements WindowEvaluator {
    static final Set<String> NAMES = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE");

    private final RowAggregateCall call;
    private long denseRank;

    RankEvaluator(RowAggregateCall call) {
        this.call = call;
    }

    @Override
    public Vector evaluate(WindowBatch batch) {
        int[] starts = batch.partitions.starts();
        int[] ends = batch.partitions.ends();
        long[] values = new long[batch.size()];
        switch (call.name()) {
            case "ROW_NUMBER" -> {
                for (int row = 0; row < values.length; row++) {
                    values[row] = batch.from + row - starts[row] + 1L;
                }
            }
            case "RANK" -> Arrays.setAll(values, row -> batch.peers().starts()[row] - starts[row] + 1L);
            case "DENSE_RANK" -> {
                int[] peers = batch.peers().starts();
                for (int row = 0; row < values.length; row++) {
                    denseRank =
                            batch.from + row == starts[row] ? 1 : denseRank + (batch.from + row == peers[row] ? 1 : 0);
                    values[row] = denseRank;
                }
            }
            case "PERCENT_RANK" ->
                Arrays.setAll(
                        values,
                        row -> Vector.encode((double) (batch.peers().starts()[row] - starts[row])
                                / Math.max(1, ends[row] - starts[row] - 1)));
            case "CUME_DIST" ->
                Arrays.setAll(
                        values,
                        row -> Vector.encode(
                                (double) (batch.peers().ends()[row] - starts[row]) / (ends[row] - starts[row])));
            default -> {
                Vector tiles = Evaluator.evaluate(call.args().get(0), batch.rows);
                Arrays.setAll(
                        values,
                        row -> tile(
                                batch.from + row - starts[row],
                                ends[row] - starts[row],
                                positive(tiles, row, call.name())));
            }
        }
        return Vector.ofLongs(call.type(), values);
    }

    static long positive(Vector counts, int row, String function) {
        if (counts.get(row) instanceof Number number && number.longValue() > 0) {
            return number.longValue();
        }
        throw new AshlarException(AshlarException.Code.BAD_ARGUMENT, function + " needs a count of 1 or more.");
    }

    private static long tile(int row, int size, long tiles) {
        long small = size / tiles;
        long inLarge = size % tiles * (small + 1);
        return 1 + (row < inLarge ? row / (small + 1) : size % tiles + (row - inLarge) / small);
    }
}
