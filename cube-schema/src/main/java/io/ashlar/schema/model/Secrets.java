package io.ashlar.schema.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps passwords out of model files, which are stored and shown as they are written. */
final class Secrets {
    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i).*(password|passwd|pwd|secret|secret[._-]?key|token|keystore\\.key)");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\w+}");

    /** As in a URL's parameters or a JAAS entry, as in {@code //user:password@host}, and as Oracle spells that. */
    private static final Pattern EMBEDDED = Pattern.compile(
            "(?i)(?:password|passwd|pwd|secret|token)\\s*+=\\s*+[\"']?+([^\"'&;\\s)]++)|//[^/@:;\\s]++:([^/@;\\s]++)@"
                    + "|:(?:thin|oci):[^/@:]++/([^@]++)@");

    private Secrets() {}

    /** The value of a key, unless it spells out a secret. */
    static String checked(String key, Node node) {
        String value = node.spelling();
        if (SECRET_KEY.matcher(key).matches() && !value.isEmpty()) {
            requireReference(value, node);
        }
        for (Matcher found = EMBEDDED.matcher(value); found.find(); ) {
            for (int group = 1; group <= found.groupCount(); group++) {
                if (found.group(group) != null) {
                    requireReference(found.group(group), node);
                }
            }
        }
        return value;
    }

    private static void requireReference(String secret, Node node) {
        if (!REFERENCE.matcher(secret).matches()) {
            throw node.at()
                    .error("A model is stored as it is written, so it cannot hold a secret. "
                            + "Put that in an environment variable, and write ${ITS_NAME} in its place.");
        }
    }
}
