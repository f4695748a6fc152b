package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws boxed values with a liking for NULLs, repeats and the ends of each type's range. */
final class RandomValues {
    static final SqlType WIDE = SqlType.decimal(38, 4);
    static final List<SqlType> NUMBERS =
            List.of(SqlType.INTEGER, SqlType.BIGINT, SqlType.decimal(12, 2), WIDE, SqlType.DOUBLE);
    static final List<SqlType> ALL = Stream.concat(
                    NUMBERS.stream(), Stream.of(SqlType.VARCHAR, SqlType.DATE, SqlType.BOOLEAN))
            .toList();

    private static final List<String> TEXTS = List.of("", "1", "12", "2", "1:1", "a", "\uFF5A", "\uD83D\uDE00", "null");

    private RandomValues() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static Supplier<Object> of(Random random, SqlType type) {
        double nulls = pick(random, List.of(0.0, 0.0, 0.1, 0.9, 1.0));
        int spread = pick(random, List.of(2, 30, 100_000));
        double extremes = pick(random, List.of(0.0, 0.001, 0.3));
        return () -> {
            if (random.nextDouble() < nulls) {
                return null;
            }
            return random.nextDouble() < extremes ? extreme(random, type) : plain(random.nextInt(spread) - 1L, type);
        };
    }

    private static Object plain(long number, SqlType type) {
        return switch (type.kind()) {
            case VARCHAR -> "v" + number;
            case DOUBLE -> number / 10.0;
            case BOOLEAN -> number % 2 == 0;
            default -> Vector.box(number, type);
        };
    }

    private static Object extreme(Random random, SqlType type) {
        long edge = pick(random, List.of(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 3, 1L << 50, -1L << 51));
        if (type.equals(WIDE)) {
            BigDecimal narrow = BigDecimal.valueOf(edge, type.scale());
            return narrow.multiply(BigDecimal.valueOf(pick(random, List.of(1L, 2L, -1_000_000_000L))));
        }
        return switch (type.kind()) {
            case VARCHAR -> pick(random, TEXTS);
            case BIGINT -> edge;
            case DOUBLE -> (double) edge;
            default -> plain(edge >> 32, type);
        };
    }

    /** Decimals come in either form, and the longs under NULLs and past the end are rubbish. */
    static Vector vector(Random random, SqlType type, List<Object> values) {
        Vector vector = Vector.of(type, values);
        if (!vector.isLongs() || (type.kind() == SqlType.Kind.DECIMAL && random.nextInt(4) == 0)) {
            return Vector.ofObjects(type, values.toArray(), values.size());
        }
        long[] longs = new long[values.size() + 3];
        Arrays.setAll(
                longs, row -> row < values.size() && !vector.isNull(row) ? vector.longs()[row] : random.nextLong());
        return Vector.ofLongs(type, longs, vector.nulls(), values.size());
    }
}
