package io.ashlar.engine.ordered;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A median or percentile, of values that can be had by their rank. */
record Percentile(boolean discrete, boolean descending, double fraction) {
    static final Set<String> NAMES = Set.of("MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC");

    /** After the value may come whether the order is descending, and then the fraction. */
    static Percentile of(String name, List<@Nullable Object> args) {
        return new Percentile(
                name.equals("PERCENTILE_DISC"),
                args.size() > 1 && Objects.equals(args.get(1), true),
                args.size() > 2 ? ((Number) Objects.requireNonNull(args.get(2))).doubleValue() : 0.5);
    }

    /** @param ascending gives the value that has so many before it, of {@code total} */
    @Nullable
    Object among(long total, LongFunction<Object> ascending) {
        if (total == 0) {
            return null;
        }
        LongFunction<Object> at = rank -> ascending.apply(descending ? total - 1 - rank : rank);
        if (discrete) {
            return at.apply(Math.max(
                    0,
                    BigDecimal.valueOf(fraction)
                                    .multiply(BigDecimal.valueOf(total))
                                    .setScale(0, RoundingMode.CEILING)
                                    .longValue()
                            - 1));
        }
        double position = fraction * (double) (total - 1);
        double low = ((Number) at.apply((long) position)).doubleValue();
        double high = ((Number) at.apply((long) Math.ceil(position))).doubleValue();
        return low == high ? low : low + (high - low) * (position - Math.floor(position));
    }
}
