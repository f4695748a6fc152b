package io.ashlar.planner.function;

import com.google.common.math.LongMath;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.eval.Casts;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions of text. They count code points, and depend on no locale. */
final class TextFunctions {
    private static final int LONGEST_RESULT = 1 << 24;

    private TextFunctions() {}

    static Optional<Function<Batch, Vector>> find(FunctionSignature call) {
        String words = call.words();
        if (words.startsWith("TRY_CAST ")) {
            return Optional.of(batch -> tryCast(batch.column(0), call.type()));
        }
        if (call.args().stream().anyMatch(type -> !TypeCoercion.isText(type) && !type.isInteger())
                && !words.equals("||")) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (words) {
                    case "UPPER" -> call.strict(args -> map(args[0], Character::toUpperCase));
                    case "LOWER" -> call.strict(args -> map(args[0], Character::toLowerCase));
                    case "INITCAP" -> call.strict(args -> capitalize(text(args[0])));
                    case "CHAR_LENGTH", "CHARACTER_LENGTH" -> call.strict(args -> length(args[0]));
                    case "ASCII" ->
                        call.strict(args ->
                                (long) text(args[0]).codePoints().findFirst().orElse(0));
                    case "||" ->
                        TypeCoercion.isText(call.type())
                                ? call.strict(args -> Values.format(
                                                args[0], call.args().get(0))
                                        + Values.format(args[1], call.args().get(1)))
                                : null;
                    case "CONCAT" -> TextFunctions::concat;
                    case "LIKE", "LIKE ESCAPE", "ILIKE", "ILIKE ESCAPE" -> batch -> like(batch, words.startsWith("I"));
                    case "SUBSTRING", "SUBSTRING FROM", "SUBSTRING FROM FOR" ->
                        call.args().get(1).isInteger() ? call.strict(TextFunctions::substring) : null;
                    case "LEFT" ->
                        call.strict(args -> slice(
                                args[0], 0, (Long) args[1] < 0 ? length(args[0]) + (Long) args[1] : (Long) args[1]));
                    case "RIGHT" ->
                        call.strict(args -> slice(
                                args[0],
                                (Long) args[1] < 0 ? -(Long) args[1] : length(args[0]) - (Long) args[1],
                                Long.MAX_VALUE));
                    case "POSITION IN", "POSITION IN FROM" ->
                        call.args().size() < 4 ? call.strict(TextFunctions::position) : null;
                    case "OVERLAY PLACING FROM", "OVERLAY PLACING FROM FOR" -> call.strict(TextFunctions::overlay);
                    case "LPAD", "RPAD" -> call.strict(args -> pad(args, words.equals("LPAD")));
                    case "REPEAT" -> call.strict(args -> repeat(text(args[0]), (Long) args[1]));
                    case "SPACE" -> call.strict(args -> repeat(" ", (Long) args[0]));
                    case "TRIM BOTH FROM", "TRIM LEADING FROM", "TRIM TRAILING FROM" ->
                        call.strict(args -> trim(
                                text(args[1]), text(args[0]), !words.contains("TRAILING"), !words.contains("LEADING")));
                    case "REPLACE" -> call.strict(args -> replace(text(args[0]), text(args[1]), text(args[2])));
                    default -> null;
                });
    }

    private static String text(Object value) {
        return value.toString();
    }

    private static long length(Object value) {
        return text(value).codePointCount(0, text(value).length());
    }

    private static String map(Object value, IntUnaryOperator change) {
        String text = text(value);
        StringBuilder changed = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            changed.appendCodePoint(change.applyAsInt(point));
            at += Character.charCount(point);
        }
        return changed.toString();
    }

    private static String capitalize(String text) {
        StringBuilder result = new StringBuilder();
        boolean inWord = false;
        for (int point : text.codePoints().toArray()) {
            result.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toTitleCase(point));
            inWord = Character.isLetterOrDigit(point)
                    || (inWord && Character.getType(point) == Character.NON_SPACING_MARK);
        }
        return result.toString();
    }

    /** The code points in {@code [from, to)}, of those that there are. */
    private static String slice(Object value, long from, long to) {
        String text = text(value);
        long length = length(text);
        int start = (int) Math.max(0, Math.min(length, from));
        int end = (int) Math.max(start, Math.min(length, to));
        return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    private static String substring(Object[] args) {
        long from = (Long) args[1] - 1;
        if (args.length > 2 && (Long) args[2] < 0) {
            throw new IllegalArgumentException("the length is negative");
        }
        return slice(args[0], from, args.length > 2 ? LongMath.saturatedAdd(from, (Long) args[2]) : Long.MAX_VALUE);
    }

    /** A negative start searches backwards from that far before the end. */
    private static long position(Object[] args) {
        String text = text(args[1]);
        long from = args.length > 2 ? (Long) args[2] : 1;
        if (from == 0 || from > length(text) + 1) {
            return 0;
        }
        int found = from > 0
                ? text.indexOf(text(args[0]), slice(text, 0, from - 1).length())
                : slice(text, 0, length(text) + from + length(args[0])).lastIndexOf(text(args[0]));
        return found < 0 ? 0 : text.codePointCount(0, found) + 1L;
    }

    private static String overlay(Object[] args) {
        long from = (Long) args[2] - 1;
        long replaced = args.length > 3 ? (Long) args[3] : length(args[1]);
        return slice(args[0], 0, from) + args[1] + slice(args[0], from + replaced, Long.MAX_VALUE);
    }

    private static String pad(Object[] args, boolean left) {
        String kept = slice(args[0], 0, (Long) args[1]);
        String filler = args.length > 2 ? text(args[2]) : " ";
        long missing = (Long) args[1] - length(kept);
        String padding = filler.isEmpty() ? "" : slice(repeat(filler, missing / length(filler) + 1), 0, missing);
        return left ? padding + kept : kept + padding;
    }

    private static String repeat(String text, long times) {
        checkLength(times, text.length());
        return text.repeat((int) Math.max(0, times));
    }

    private static String replace(String text, String old, String replacement) {
        if (old.isEmpty()) {
            return text;
        }
        if ((long) text.length() * replacement.length() > LONGEST_RESULT && replacement.length() > old.length()) {
            checkLength((text.length() - text.replace(old, "").length()) / old.length(), replacement.length());
        }
        return text.replace(old, replacement);
    }

    private static void checkLength(long copies, int length) {
        if (copies > LONGEST_RESULT / Math.max(1, length)) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "Repeating, padding or replacing would make text of more than %s characters. Ask for less."
                            .formatted(LONGEST_RESULT));
        }
    }

    private static String trim(String text, String unwanted, boolean leading, boolean trailing) {
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** Unlike {@code ||}, it skips NULLs. */
    private static Vector concat(Batch batch) {
        FunctionResults result = new FunctionResults(SqlType.VARCHAR, batch.size());
        for (int row = 0; row < batch.size(); row++) {
            StringBuilder text = new StringBuilder();
            for (Vector column : batch.columns()) {
                text.append(Objects.requireNonNullElse(column.get(row), ""));
            }
            result.add(text.toString());
        }
        return result.build();
    }

    @SuppressWarnings("ReferenceEquality") // A constant is the same object in every row.
    private static Vector like(Batch batch, boolean anyCase) {
        UnaryOperator<String> fold = text -> anyCase ? map(text, Character::toLowerCase) : text;
        @Nullable Object[] texts = batch.column(0).objects();
        @Nullable Object[] patterns = batch.column(1).objects();
        @Nullable
        Object[] escapes = (batch.columns().size() > 2
                        ? batch.column(2)
                        : Vector.repeat(SqlType.VARCHAR, "", batch.size()))
                .objects();
        long[] matches = new long[batch.size()];
        boolean[] nulls = new boolean[matches.length];
        LikePattern pattern = null;
        for (int row = 0, parsed = 0; row < matches.length; row++) {
            if (texts[row] instanceof String text
                    && patterns[row] instanceof String written
                    && escapes[row] instanceof String escape) {
                if (pattern == null || patterns[row] != patterns[parsed] || escapes[row] != escapes[parsed]) {
                    pattern = new LikePattern(fold.apply(written), fold.apply(escape));
                    parsed = row;
                }
                matches[row] = pattern.matches(fold.apply(text)) ? 1 : 0;
            } else {
                nulls[row] = true;
            }
        }
        return Vector.ofLongs(SqlType.BOOLEAN, matches, nulls, matches.length);
    }

    private static Vector tryCast(Vector values, SqlType type) {
        VectorBuilder result = new VectorBuilder(type, values.size());
        for (int row = 0; row < values.size(); row++) {
            try {
                result.add(Casts.cast(values.take(new int[] {row}, 1), type), 0);
            } catch (AshlarException e) {
                result.add(null);
            }
        }
        return result.build();
    }
}
