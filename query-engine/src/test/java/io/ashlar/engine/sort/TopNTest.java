package io.ashlar.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TopNTest {
    @Test
    void candidatesHoldTheFirstRowsWithTheirTiesAndFewOthers() {
        Random random = new Random(3);
        for (int round = 0; round < 100; round++) {
            Plan.SortKey key = new Plan.SortKey(0, random.nextBoolean(), random.nextBoolean());
            int wanted = 1 + random.nextInt(10);
            TopN top = new TopN(
                    List.of(SqlType.BIGINT), List.of(key), wanted, TaskContext.start(QueryControl.unlimited()));
            List<Long> all = new ArrayList<>();
            List<Long> kept = new ArrayList<>();
            Cursor<Batch> candidates = Cursor.of(Collections.nCopies(6, 300)).map(size -> {
                List<Long> values =
                        new ArrayList<>(random.longs(size, -200, 200).boxed().toList());
                if (random.nextInt(4) == 0) {
                    values.add(null);
                }
                all.addAll(values);
                Batch batch = Batch.of(Vector.of(SqlType.BIGINT, values));
                int[] rows = top.candidates(batch.column(0));
                Arrays.stream(rows).forEach(row -> kept.add(values.get(row)));
                return Batches.keep(batch, rows);
            });
            Batch first = top.of(Pipeline.serial(() -> candidates));

            Comparator<Long> direction = key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
            all.sort(key.nullsFirst() ? Comparator.nullsFirst(direction) : Comparator.nullsLast(direction));
            assertThat(first.column(0).toList()).isEqualTo(all.subList(0, wanted));
            assertThat(Collections.frequency(kept, all.get(wanted - 1)))
                    .isEqualTo(Collections.frequency(all, all.get(wanted - 1)));
            assertThat(kept.size()).isLessThan(all.size());
        }
    }
}
