package io.ashlar.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorStats;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The rows of a plan that has run and given back all its memory, and what EXPLAIN ANALYZE would say of it. */
public record PlanResult(List<List<Object>> rows, String analysis, MemoryLimit limit) {
    public static PlanResult of(Plan plan, MemoryLimit limit) {
        MemoryMeter memory = new MemoryMeter(limit);
        OperatorStats stats = new OperatorStats("");
        List<List<Object>> rows = new ArrayList<>();
        PlanExecutor.run(
                        memory.context(),
                        stats,
                        context -> context.open(plan, ReadHints.NONE).rows(context.task()))
                .drain(batch -> {
                    assertThat(Lists.transform(batch.columns(), Vector::type)).isEqualTo(plan.types());
                    IntStream.range(0, batch.size()).forEach(row -> rows.add(Batches.row(batch, row)));
                });
        PlanResult result = new PlanResult(rows, String.join("\n", stats.lines()), limit);
        assertThat(memory.held()).as("memory left by %s", result.analysis).isZero();
        return result;
    }

    /** Counted over all its operators. */
    public long spilledBytes() {
        return Pattern.compile("spilled=(\\d+)")
                .matcher(analysis)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    public PlanResult assertSpillsUnlessItHasRoom() {
        assertThat(spilledBytes() > 0).as("whether it spilled: %s", analysis).isEqualTo(limit != MemoryLimit.ROOM);
        return this;
    }

    public void assertRowsInOrder(List<List<Object>> expected) {
        for (int row = 0; row < Math.min(rows.size(), expected.size()); row++) {
            if (!rows.get(row).equals(expected.get(row))) {
                assertThat(rows.get(row)).as("row %s of %s", row, analysis).isEqualTo(expected.get(row));
            }
        }
        assertThat(rows.size()).as(analysis).isEqualTo(expected.size());
    }

    public void assertRows(List<List<Object>> expected) {
        Multiset<List<Object>> missing = HashMultiset.create(expected);
        assertThat(rows.stream().filter(row -> !missing.remove(row)).limit(3).toList())
                .as("surplus in %s", analysis)
                .isEmpty();
        assertThat(missing.stream().limit(3)).as("missing from %s", analysis).isEmpty();
    }
}
