package io.ashlar.planner.function;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A LIKE pattern. Unlike a regular expression, it never takes longer than the two lengths multiplied. */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] points;

    /** The texts between the percent signs, if there is one and no underscore. The JDK searches for those far faster. */
    private final List<String> pieces = new ArrayList<>();

    /** @param escape one character, or empty for none */
    LikePattern(String pattern, String escape) {
        if (escape.codePoints().count() > 1) {
            throw new IllegalArgumentException("the escape '" + escape + "' is more than one character");
        }
        IntStream.Builder parsed = IntStream.builder();
        boolean escaped = false;
        for (int point : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && escape.indexOf(point) == 0;
            if (!escapes) {
                parsed.add(escaped ? point : point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point);
            }
            escaped = escapes;
        }
        if (escaped) {
            throw new IllegalArgumentException("the pattern '" + pattern + "' ends in its escape character");
        }
        points = parsed.build().toArray();
        if (Ints.contains(points, ANY_RUN) && !Ints.contains(points, ANY_ONE)) {
            for (int from = 0, to = 0; to <= points.length; to++) {
                if (to == points.length || points[to] == ANY_RUN) {
                    pieces.add(new String(points, from, to - from));
                    from = to + 1;
                }
            }
        }
    }

    boolean matches(String text) {
        return pieces.isEmpty() ? matchesPoints(text) : matchesPieces(text);
    }

    private boolean matchesPieces(String text) {
        int at = text.startsWith(pieces.get(0)) ? pieces.get(0).length() : -1;
        for (int i = 1; i < pieces.size() - 1 && at >= 0; i++) {
            int found = text.indexOf(pieces.get(i), at);
            at = found < 0 ? -1 : found + pieces.get(i).length();
        }
        String last = pieces.get(pieces.size() - 1);
        return at >= 0 && text.length() - at >= last.length() && text.endsWith(last);
    }

    private boolean matchesPoints(String text) {
        int at = 0;
        int next = 0;
        // Only the last % ever needs to take more.
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (next < points.length && points[next] == ANY_RUN) {
                afterRun = ++next;
                runEnd = at;
            } else if (next < points.length && (points[next] == ANY_ONE || points[next] == point)) {
                next++;
                at += Character.charCount(point);
            } else if (afterRun < 0) {
                return false;
            } else {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                at = runEnd;
                next = afterRun;
            }
        }
        while (next < points.length && points[next] == ANY_RUN) {
            next++;
        }
        return next == points.length;
    }
}
