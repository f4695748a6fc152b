package io.ashlar.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RadixSorterTest {
    private static final List<Object> NUMBERS = Arrays.asList(null, -3L, 0L, 1L, 7L);
    private static final List<Object> EXTREMES = Arrays.asList(null, Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE);
    private static final List<Object> TEXTS = Arrays.asList(null, "", "a", "ｚ", "😀");

    private final TaskContext task = TaskContext.start(QueryControl.unlimited());

    /** Each list above is in ascending order after its NULL, so a value's place in it is its expected rank. */
    @Test
    void everyWayOfSortingIsAStableSort() {
        Random random = new Random(2);
        for (int round = 0; round < 500; round++) {
            int size = random.nextInt(200);
            List<Vector> columns = new ArrayList<>();
            List<Plan.SortKey> keys = new ArrayList<>();
            Comparator<Integer> expected = Comparator.comparingInt(unused -> 0);
            for (int column = random.nextInt(3); column >= 0; column--) {
                int kind = random.nextInt(3);
                List<Object> domain = List.of(NUMBERS, EXTREMES, TEXTS).get(kind);
                int[] picks =
                        random.ints(size, random.nextInt(2), domain.size()).toArray();
                Plan.SortKey key = new Plan.SortKey(columns.size(), random.nextBoolean(), random.nextBoolean());
                keys.add(key);
                columns.add(Vector.of(
                        kind == 2 ? SqlType.VARCHAR : SqlType.BIGINT,
                        Arrays.stream(picks).mapToObj(domain::get).toList()));
                expected = expected.thenComparingInt(row -> rank(picks[row], key));
            }
            int count = random.nextBoolean() ? size : random.nextInt(size / 10 + 1);
            int from = random.nextInt(count + 1) * random.nextInt(2);
            int[] places = RadixSorter.sort(new Batch(size, columns), new RowOrder(keys), from, count, task);
            assertThat(Arrays.copyOfRange(places, from, count))
                    .containsExactly(IntStream.range(0, size)
                            .boxed()
                            .sorted(expected)
                            .limit(count)
                            .skip(from)
                            .mapToInt(Integer::intValue)
                            .toArray());
        }
    }

    private static int rank(int pick, Plan.SortKey key) {
        if (pick == 0) {
            return key.nullsFirst() ? -100 : 100;
        }
        return key.descending() ? -pick : pick;
    }
}
