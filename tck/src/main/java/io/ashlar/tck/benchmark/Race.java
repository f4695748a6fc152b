package io.ashlar.tck.benchmark;

import com.google.common.math.Quantiles;
import io.ashlar.tck.Answer;
import io.ashlar.tck.benchmark.Contender.Execution;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Runs a set of queries in turn, round after round, with fresh literals each time. Contenders run one after another
 * on the same literals, so that neither disturbs the other's threads or caches.
 */
final class Race {
    private final List<QueryTemplate> queries;
    private final Duration warmUp;
    private final List<Map<String, String>> literals = new ArrayList<>();

    Race(List<QueryTemplate> queries, Duration warmUp, int rounds) {
        this.queries = queries;
        this.warmUp = warmUp;
        Random random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            queries.forEach(query -> literals.add(query.draw(random)));
        }
    }

    List<Execution> run(Contender contender) throws SQLException {
        Random random = new Random(2);
        long end = System.nanoTime() + warmUp.toNanos();
        while (System.nanoTime() - end < 0) {
            for (int query = 0; query < queries.size(); query++) {
                contender.execute(query, queries.get(query).draw(random));
            }
        }
        List<Execution> executions = new ArrayList<>();
        for (int i = 0; i < literals.size(); i++) {
            executions.add(contender.execute(i % queries.size(), literals.get(i)));
        }
        return executions;
    }

    /** Compares each expected execution with the actual one that had the same literals. */
    void check(String name, List<Execution> actual, List<Execution> expected) {
        for (int i = 0; i < expected.size(); i++) {
            QueryTemplate query = queries.get(i % queries.size());
            Answer wanted = expected.get(i).answer();
            Optional<String> difference =
                    actual.get(i).answer().differenceFrom(wanted, query.sortColumns(wanted.columns()));
            if (difference.isPresent()) {
                throw new IllegalStateException("%s answered %s wrongly: %s%n%s"
                        .formatted(name, query.name(), difference.get(), query.sql(literals.get(i))));
            }
        }
    }

    /** Fails unless Ashlar answers every query from cuboids alone. */
    void checkPlans(Contender ashlar) throws SQLException {
        for (int i = 0; i < queries.size(); i++) {
            String plan = Answer.plan(ashlar.connection(), queries.get(i).sql(literals.get(i)));
            if (!plan.contains("CuboidScan") || plan.contains("RawScan")) {
                throw new IllegalStateException(
                        "No cuboid answers %s:%n%s".formatted(queries.get(i).name(), plan));
            }
        }
    }

    Report.Latencies latencies(Contender contender, List<Execution> executions) {
        return new Report.Latencies(contender.name(), percentiles(executions, 50), percentiles(executions, 99));
    }

    private double[] percentiles(List<Execution> executions, int percent) {
        return IntStream.range(0, queries.size())
                .mapToDouble(query -> Quantiles.percentiles()
                        .index(percent)
                        .compute(IntStream.iterate(query, i -> i < executions.size(), i -> i + queries.size())
                                .mapToDouble(i -> executions.get(i).nanos() / 1e6)
                                .toArray()))
                .toArray();
    }
}
