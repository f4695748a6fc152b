package io.ashlar.benchmark.suite;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.suite.StatementTask.Outcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One engine's run of some queries in turn, round after round. A query that fails is left out from then on. */
public final class SuiteRun {
    /**
     * @param warmUp rounds are untimed until their queries have taken this long
     * @param timeLimit once the timed rounds have taken this long, and the fewest are done, no more are started
     */
    public record Schedule(Duration warmUp, int fewestRounds, int mostRounds, Duration timeLimit) {}

    private record Execution(String sql, Outcome outcome) {}

    private final SuiteEngine engine;
    private final List<QueryTemplate> queries;
    private final ListMultimap<String, Execution> timed = ArrayListMultimap.create();
    private final Map<String, String> failures = new LinkedHashMap<>();

    private SuiteRun(SuiteEngine engine, List<QueryTemplate> queries) {
        this.engine = engine;
        this.queries = queries;
    }

    /** Every engine gets the same literals in the same timed round, and others while it warms up. */
    public static SuiteRun of(SuiteEngine engine, List<QueryTemplate> queries, Schedule schedule) {
        SuiteRun run = new SuiteRun(engine, queries);
        Random warming = new Random(2);
        long nanos = 0;
        do {
            nanos += run.round(warming);
        } while (nanos < schedule.warmUp().toNanos() && run.failures.size() < queries.size());
        run.timed.clear();
        Random timing = new Random(1);
        nanos = 0;
        for (int round = 0;
                round < schedule.mostRounds()
                        && (round < schedule.fewestRounds()
                                || nanos < schedule.timeLimit().toNanos());
                round++) {
            nanos += run.round(timing);
        }
        return run;
    }

    /** Fails each query that the oracle could not run, or that gave a wrong answer in any timed round. */
    public void checkAgainst(SuiteRun oracle) {
        AnswerOracle answers = new AnswerOracle(oracle.engine);
        oracle.timed.values().forEach(execution -> answers.remember(execution.sql(), execution.outcome()));
        oracle.failures.forEach((query, failure) -> failures.putIfAbsent(query, "DuckDB failed: " + failure));
        timed.forEach((query, execution) -> {
            if (!failures.containsKey(query)) {
                answers.fault(execution.sql(), execution.outcome().rows())
                        .ifPresent(fault -> failures.put(query, fault));
            }
        });
    }

    /** By the query's name, why it failed. */
    public Map<String, String> failures() {
        return failures;
    }

    /** The times of a query's timed rounds. */
    public double[] milliseconds(String query) {
        return timed.get(query).stream()
                .mapToDouble(execution -> execution.outcome().nanos() / 1e6)
                .toArray();
    }

    private long round(Random random) {
        long nanos = 0;
        for (QueryTemplate query : queries) {
            // Drawn even for a query that is left out, so that the others' literals do not shift.
            String sql = query.sql(random);
            if (!failures.containsKey(query.name())) {
                Outcome outcome = engine.run(sql);
                if (outcome.failure() == null) {
                    timed.put(query.name(), new Execution(sql, outcome));
                    nanos += outcome.nanos();
                } else {
                    failures.put(query.name(), outcome.failure());
                }
            }
        }
        return nanos;
    }
}
