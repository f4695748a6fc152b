package io.ashlar.engine.ordered;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What covariances and correlations are worked out from. Means are measured from the first pair, which is kept exactly,
 * so that numbers which differ only past a double's precision still have a variance.
 */
record CovarianceState(
        Object originY, Object originX, long count, double meanY, double meanX, double yy, double xx, double xy) {
    static final Set<String> NAMES = Set.of("COVAR_POP", "COVAR_SAMP", "CORR", "REGR_SXX", "REGR_SYY");

    static CovarianceState of(List<@Nullable Object> args) {
        Object y = Objects.requireNonNull(args.get(0));
        Object x = Objects.requireNonNull(args.get(1));
        // Zero, but for an infinity or NaN.
        double dy = distance(y, y);
        double dx = distance(x, x);
        return new CovarianceState(y, x, 1, dy, dx, dy * dy, dx * dx, dx * dy);
    }

    /** Chan's method, which does not cancel large sums. */
    CovarianceState merge(CovarianceState other) {
        double dy = distance(other.originY, originY) + other.meanY - meanY;
        double dx = distance(other.originX, originX) + other.meanX - meanX;
        double share = (double) other.count / (double) (count + other.count);
        double weight = share * (double) count;
        return new CovarianceState(
                originY,
                originX,
                count + other.count,
                meanY + dy * share,
                meanX + dx * share,
                yy + other.yy + dy * dy * weight,
                xx + other.xx + dx * dx * weight,
                xy + other.xy + dx * dy * weight);
    }

    @Nullable
    Double result(String name) {
        long divisor = name.equals("COVAR_SAMP") ? count - 1 : count;
        if (divisor < 1 || (name.equals("CORR") && (xx == 0 || yy == 0))) {
            return null;
        }
        return switch (name) {
            case "CORR" -> Math.max(-1, Math.min(1, xy / (xx == yy ? xx : Math.sqrt(xx) * Math.sqrt(yy))));
            case "REGR_SXX" -> xx;
            case "REGR_SYY" -> yy;
            default -> xy / (double) divisor;
        };
    }

    private static double distance(Object value, Object origin) {
        return value instanceof Double number
                ? number - (Double) origin
                : exact(value).subtract(exact(origin)).doubleValue();
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
    }
}
