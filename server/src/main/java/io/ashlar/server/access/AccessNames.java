package io.ashlar.server.access;

import io.ashlar.server.base.RequestErrors;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names of users, groups and projects. Those of users and groups are kept in lower case. */
public final class AccessNames {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@ -]{0,127}(?<! )");
    private static final Pattern GROUP = Pattern.compile("(?! )([^\\p{C}\\p{Z}]| ){1,256}(?<! )");

    private AccessNames() {}

    public static String canonical(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** A directory's groups may have any punctuation. What is refused would look like another name, and never match it. */
    public static String groupName(String name) {
        if (!GROUP.matcher(name).matches()
                || name.contains("  ")
                || !Normalizer.isNormalized(name, Normalizer.Form.NFC)) {
            throw RequestErrors.bad(
                    "'" + name
                            + "' cannot be a group's name. One has 1 to 256 visible characters, with accents composed, and only single spaces between them.");
        }
        return canonical(name);
    }

    static boolean isName(String name) {
        return NAME.matcher(name).matches() && !name.contains("  ");
    }

    static void requireName(String name) {
        if (!isName(name)) {
            throw RequestErrors.bad(
                    "A name has 1 to 128 letters, digits, single spaces and _ . @ -, and starts with a letter, a digit or _.");
        }
    }
}
