package io.ashlar.manager.access;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What one may do in a project. Each role includes those before it. */
public enum Role {
    /** Runs queries. */
    QUERY,
    /** Builds, and runs jobs. */
    OPERATE,
    /** Changes models, and reads sources. */
    MODEL,
    /** Grants roles, and sees everyone's queries. */
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
