package io.ashlar.server.access;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.ashlar.manager.access.Grant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The stored document of users, tokens, projects and grants.
 *
 * @param projects for each, the grants by {@code user:NAME} or {@code group:NAME}
 * @param salt makes the stand-in verifiers of unknown users the same on every server
 * @param owners by name; an entry outlives its user
 */
record AccessState(
        Map<String, UserRegistry.User> users,
        Map<String, Token> tokens,
        Map<String, Map<String, Grant>> projects,
        String salt,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, Owner> owners) {
    /**
     * Who has a name now.
     *
     * @param entry the directory's own id for that user
     */
    record Owner(int generation, @Nullable String entry) {
        static final Owner FIRST = new Owner(0, null);
    }

    AccessState copy() {
        Map<String, Map<String, Grant>> grants = new TreeMap<>();
        projects.forEach((name, given) -> grants.put(name, new TreeMap<>(given)));
        return new AccessState(new TreeMap<>(users), new TreeMap<>(tokens), grants, salt, new TreeMap<>(owners));
    }

    Owner owner(String name) {
        return owners.getOrDefault(name, Owner.FIRST);
    }

    void endLogins(String name) {
        tokens.values().removeIf(token -> token.user().equals(name));
    }

    /** A name's new owner inherits nothing from its previous one. */
    void changeOwner(String name, @Nullable String entry) {
        endLogins(name);
        projects.values().forEach(grants -> grants.remove(Holder.USER.key(name)));
        owners.put(name, new Owner(owner(name).generation + 1, entry));
    }
}
