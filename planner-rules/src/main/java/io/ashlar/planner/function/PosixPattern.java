package io.ashlar.planner.function;

import com.google.common.base.Ascii;
import io.ashlar.schema.AshlarException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pattern of PostgreSQL's {@code ~}. A search that backtracks without end is given up. */
final class PosixPattern {
    private static final long MOST_STEPS = 100_000_000;
    private static final Pattern DIFFERENT = Pattern.compile("\\[:([a-z]+):]|\\\\.", Pattern.DOTALL);

    private final Pattern pattern;

    PosixPattern(String text, boolean anyCase) {
        String java = DIFFERENT
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) != null ? characterClass(found.group(1)) : escape(found.group())));
        pattern = Pattern.compile(
                java, Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS | (anyCase ? Pattern.CASE_INSENSITIVE : 0));
    }

    boolean isFoundIn(String text) {
        return pattern.matcher(new Counted(text)).find();
    }

    private static String characterClass(String name) {
        return "\\p{Is" + Ascii.toUpperCase(name) + "}";
    }

    private static String escape(String escape) {
        return switch (escape) {
            case "\\y" -> "\\b";
            case "\\Y" -> "\\B";
            case "\\m" -> "\\b(?=\\w)";
            case "\\M" -> "\\b(?<=\\w)";
            case "\\b" -> "\\x08";
            case "\\B" -> "\\\\";
            default -> escape;
        };
    }

    private static final class Counted implements CharSequence {
        private final String text;
        private long steps;

        Counted(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MOST_STEPS) {
                throw new AshlarException(
                        AshlarException.Code.LIMIT_EXCEEDED,
                        "A regular expression took more than " + MOST_STEPS + " steps on one value. Simplify it.");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
