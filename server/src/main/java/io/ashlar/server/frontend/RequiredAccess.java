package io.ashlar.server.frontend;

import io.ashlar.manager.access.Role;
import org.jspecify.annotations.Nullable;

/** Who may call a route. */
public enum RequiredAccess {
    NOBODY(null, "no login"),
    LOGIN(null, "a login"),
    QUERY(Role.QUERY, "the role query"),
    /** For what describes a model as a whole, and so would show what rules hide. */
    QUERY_ALL(Role.QUERY, "the role query, with no rules"),
    OPERATE(Role.OPERATE, "the role operate"),
    MODEL(Role.MODEL, "the role model"),
    ADMIN(Role.ADMIN, "the role admin"),
    SERVER_ADMIN(null, "an administrator of the server");

    private final @Nullable Role role;
    private final String text;

    RequiredAccess(@Nullable Role role, String text) {
        this.role = role;
        this.text = text;
    }

    /** The role in the project that the path names. */
    public @Nullable Role role() {
        return role;
    }

    String text() {
        return text;
    }
}
