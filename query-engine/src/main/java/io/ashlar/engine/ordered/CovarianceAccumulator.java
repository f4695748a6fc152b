package io.ashlar.engine.ordered;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Covariances and correlations by Welford's method, which does not cancel large sums. Numbers are measured from the
 * first, so that those which differ only past a double's precision still have a variance.
 */
final class CovarianceAccumulator implements RowAccumulator {
    static final Set<String> NAMES = Set.of("COVAR_POP", "COVAR_SAMP", "CORR", "REGR_SXX", "REGR_SYY");

    private final String name;
    private long count;

    private List<@Nullable Object> origin = List.of();
    private double meanX;
    private double meanY;
    private double xx;
    private double yy;
    private double xy;

    CovarianceAccumulator(String name) {
        this.name = name;
    }

    @Override
    public void add(List<@Nullable Object> args, long times) {
        origin = count == 0 ? args : origin;
        double y = fromOrigin(args, 0);
        double x = fromOrigin(args, 1);
        double dx = x - meanX;
        double dy = y - meanY;
        count += times;
        double rowsPerAdded = (double) count / times;
        meanX += dx / rowsPerAdded;
        meanY += dy / rowsPerAdded;
        xx += times * dx * (x - meanX);
        yy += times * dy * (y - meanY);
        xy += times * dx * (y - meanY);
    }

    private double fromOrigin(List<@Nullable Object> args, int index) {
        Object value = Objects.requireNonNull(args.get(index));
        Object start = Objects.requireNonNull(origin.get(index));
        return value instanceof Double number
                ? number - (Double) start
                : exact(value).subtract(exact(start)).doubleValue();
    }

    @Override
    public @Nullable Object result() {
        long divisor = name.endsWith("_SAMP") ? count - 1 : count;
        if (divisor < 1 || (name.equals("CORR") && (xx == 0 || yy == 0))) {
            return null;
        }
        return switch (name) {
            case "CORR" -> Math.max(-1, Math.min(1, xy / (xx == yy ? xx : Math.sqrt(xx) * Math.sqrt(yy))));
            case "REGR_SXX" -> xx;
            case "REGR_SYY" -> yy;
            default -> xy / divisor;
        };
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
    }
}
