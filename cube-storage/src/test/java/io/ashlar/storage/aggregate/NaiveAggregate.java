package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Aggregates by plain arithmetic on boxed values. */
final class NaiveAggregate {
    private static final MathContext DIGITS = new MathContext(100);

    private NaiveAggregate() {}

    /** {@code rows} holds the arguments of each fact that passed the filter. */
    static Object of(AggregateCall call, List<List<Object>> rows) {
        Stream<List<Object>> present = rows.stream().filter(row -> row.stream().allMatch(Objects::nonNull));
        boolean distinct = call.distinct() || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT;
        List<List<Object>> facts = (distinct ? present.distinct() : present).toList();
        if (call.kind() == AggregateCall.Kind.COUNT || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT) {
            return (long) facts.size();
        }
        if (facts.isEmpty()) {
            return null;
        }
        List<Object> values = facts.stream().map(row -> row.get(0)).toList();
        return switch (call.kind()) {
            case MIN -> Collections.min(values, Values::compare);
            case MAX -> Collections.max(values, Values::compare);
            case SUM ->
                call.type().isApproximate() ? sum(values, 1).doubleValue() : Values.fit(sum(values, 1), call.type());
            case AVG ->
                sum(values, 1).divide(BigDecimal.valueOf(values.size()), DIGITS).doubleValue();
            case VAR_POP -> variance(values, values.size());
            case VAR_SAMP -> variance(values, values.size() - 1);
            case STDDEV_POP -> root(variance(values, values.size()));
            case STDDEV_SAMP -> root(variance(values, values.size() - 1));
            default -> throw new IllegalArgumentException(call.toString());
        };
    }

    static BigDecimal exact(Object value) {
        return value instanceof Double number ? new BigDecimal(number) : new BigDecimal(value.toString());
    }

    private static BigDecimal sum(List<Object> values, int power) {
        return values.stream().map(value -> exact(value).pow(power)).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static Double variance(List<Object> values, long freedom) {
        BigDecimal count = BigDecimal.valueOf(values.size());
        BigDecimal spread =
                sum(values, 2).multiply(count).subtract(sum(values, 1).pow(2));
        return freedom == 0
                ? null
                : spread.divide(count.multiply(BigDecimal.valueOf(freedom)), DIGITS)
                        .doubleValue();
    }

    private static Double root(Double variance) {
        return variance == null ? null : Math.sqrt(variance);
    }
}
