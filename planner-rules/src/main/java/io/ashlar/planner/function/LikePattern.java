package io.ashlar.planner.function;

import java.util.stream.IntStream;

/** A LIKE pattern. Unlike a regular expression, it never takes longer than the two lengths multiplied. */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] points;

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
    }

    boolean matches(String text) {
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
