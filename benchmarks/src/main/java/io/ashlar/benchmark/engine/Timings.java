package io.ashlar.benchmark.engine;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** What a {@link LatencyTask} saw, in the order of its statements. */
public record Timings(List<QueryTemplate> queries, List<Execution> executions) implements Serializable {
    public record Execution(long nanos, AnswerCells.Digest answer) implements Serializable {}

    public int rounds() {
        return executions.size() / queries.size();
    }

    /** The times of the query at a position, round by round. */
    public double[] milliseconds(int query) {
        return IntStream.range(0, rounds())
                .mapToDouble(
                        round -> executions.get(round * queries.size() + query).nanos() / 1e6)
                .toArray();
    }

    /** Returns itself if it agrees with the oracle on every statement that both ran. */
    public Timings checkedAgainst(Timings oracle) {
        int rounds = Math.min(rounds(), oracle.rounds());
        for (int i = 0; i < rounds * queries.size(); i++) {
            AnswerCells.Digest actual = executions.get(i).answer();
            AnswerCells.Digest expected = oracle.executions.get(i).answer();
            if (!actual.equals(expected)) {
                throw new IllegalStateException("Wrong answer: %s instead of %s for%n%s"
                        .formatted(
                                actual,
                                expected,
                                LatencyTask.statements(queries, rounds).get(i)));
            }
        }
        return this;
    }
}
