package io.ashlar.server.access;

import java.util.Locale;

/** Whom a grant is to. */
public enum Holder {
    USER,
    GROUP;

    String key(String name) {
        return name().toLowerCase(Locale.ROOT) + ":" + AccessNames.canonical(name);
    }
}
