package io.ashlar.benchmark;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.math.Quantiles;
import io.ashlar.benchmark.engine.Timings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param row the name that {@code --only} knows it by
 * @param scale the scale factor of the run
 * @param theirs null where the peer was left out
 * @param target the ratio aimed at, or 0 for none
 */
record Measurement(
        String row,
        String scale,
        String work,
        String peer,
        String unit,
        Measure ours,
        @Nullable Measure theirs,
        double target) {
    static final String PER_SECOND = "a second";
    static final String QUERIES = "queries";

    /**
     * One number; for queries, the geometric mean of their medians.
     *
     * @param failures by the name of each query that gave no right answer, why not
     */
    record Measure(
            double value,
            List<Query> queries,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, String> failures) {
        static Measure of(double value) {
            return new Measure(value, List.of(), Map.of());
        }

        static Measure of(List<Query> queries) {
            return new Measure(
                    geometricMean(queries.stream().mapToDouble(Query::median).toArray()), queries, Map.of());
        }

        static Measure of(Timings timings) {
            return of(IntStream.range(0, timings.queries().size())
                    .mapToObj(i -> Query.of(timings.queries().get(i).name(), timings.milliseconds(i)))
                    .toList());
        }

        double p99() {
            return geometricMean(queries.stream().mapToDouble(Query::p99).toArray());
        }

        private static double geometricMean(double[] values) {
            return Math.exp(Arrays.stream(values).map(Math::log).average().orElse(Double.NaN));
        }
    }

    record Query(String name, int runs, double median, double p99) {
        static Query of(String name, double[] milliseconds) {
            return new Query(
                    name,
                    milliseconds.length,
                    Quantiles.median().compute(milliseconds),
                    Quantiles.percentiles().index(99).compute(milliseconds));
        }
    }

    /** Above 1 is in Ashlar's favour; not a number without a peer. */
    double ratio() {
        if (theirs == null) {
            return Double.NaN;
        }
        return unit.equals(PER_SECOND) || unit.equals(QUERIES)
                ? ours.value() / theirs.value()
                : theirs.value() / ours.value();
    }

    /** The names of the queries that the peer answered sooner. */
    List<String> behind() {
        List<Query> peers = theirs == null ? List.of() : theirs.queries();
        return IntStream.range(0, peers.size())
                .filter(i -> peers.get(i).median() < ours.queries().get(i).median())
                .mapToObj(i -> peers.get(i).name())
                .toList();
    }
}
