package io.ashlar.server.access;

import com.google.common.collect.Iterables;
import io.ashlar.manager.access.Grant;
import io.ashlar.server.base.RequestErrors;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The server's own users, and who has each name now. */
public final class UserRegistry {
    public static final String FIRST_ADMIN = "admin";

    /** @param admin has every right in every project, and manages users */
    public record User(PasswordVerifier password, boolean admin, boolean disabled, List<String> groups) {}

    private final AccessDocument document;

    UserRegistry(AccessDocument document) {
        this.document = document;
    }

    /** Does nothing if there are users. Returns the password if it made one up. */
    public @Nullable String createFirstAdmin(@Nullable String given) {
        if (!all().isEmpty()) {
            return null;
        }
        String password = given == null || given.isEmpty() ? RandomSecrets.text(12) : given;
        User admin = new User(PasswordVerifier.of(password), true, false, List.of());
        AccessState after = document.edit(state -> {
            if (state.users().isEmpty()) {
                state.users().put(FIRST_ADMIN, admin);
            }
        });
        return !password.equals(given) && admin.equals(after.users().get(FIRST_ADMIN)) ? password : null;
    }

    /** For whoever can start a server on the store and has lost the password. Returns it if it made one up. */
    public @Nullable String resetAdmin(@Nullable String given) {
        String password = given == null || given.isEmpty() ? RandomSecrets.text(12) : given;
        User admin = new User(PasswordVerifier.of(password), true, false, List.of());
        document.edit(state -> {
            if (state.users().put(FIRST_ADMIN, admin) == null) {
                state.changeOwner(FIRST_ADMIN, null);
            }
            state.endLogins(FIRST_ADMIN);
        });
        return password.equals(given) ? null : password;
    }

    public Map<String, User> all() {
        return Collections.unmodifiableMap(document.get().users());
    }

    /** Adds a user who has no rights yet. */
    public void create(String name, String password) {
        create(name, new User(PasswordVerifier.of(password), false, false, List.of()));
    }

    public void create(String name, User user) {
        AccessNames.requireName(name);
        document.edit(state -> {
            if (state.users().putIfAbsent(AccessNames.canonical(name), user) != null) {
                throw RequestErrors.conflict("There is already a user '" + name + "'.");
            }
            state.changeOwner(AccessNames.canonical(name), null);
            if (user.admin()) {
                requireNoRules(state, name);
            }
        });
    }

    /** A new password, or disabling, ends the user's sessions and tokens for good, since it may answer a theft. */
    public void change(String name, UnaryOperator<User> change) {
        document.edit(state -> {
            User before = existing(state, name);
            User after = change.apply(before);
            state.users().put(AccessNames.canonical(name), after);
            if (!after.password().equals(before.password()) || after.disabled() || before.disabled()) {
                state.endLogins(AccessNames.canonical(name));
            }
            if (after.admin() && !(before.admin() && before.groups().containsAll(after.groups()))) {
                requireNoRules(state, name);
            }
        });
    }

    public void delete(String name) {
        document.edit(state -> {
            existing(state, name);
            state.users().remove(AccessNames.canonical(name));
            state.changeOwner(AccessNames.canonical(name), null);
        });
    }

    /** Whoever has the name now. */
    public UserId id(String name) {
        return new UserId(name, document.get().owner(name).generation());
    }

    /**
     * Records LDAP's latest answer about a name. A user who is gone or disabled loses their tokens and sessions.
     *
     * @param entry the directory's own id for the user, if it gives one
     * @return whether the name has passed to someone else
     */
    boolean followDirectory(String name, boolean active, @Nullable String entry) {
        Consumer<AccessState> follow = state -> {
            if (state.users().containsKey(name)) {
                return;
            }
            AccessState.Owner known = state.owner(name);
            if (!active) {
                state.endLogins(name);
            } else if (known.entry() == null && entry != null) {
                state.owners().put(name, new AccessState.Owner(known.generation(), entry));
            } else if (entry != null && !entry.equals(known.entry())) {
                state.changeOwner(name, entry);
            }
        };
        AccessState before = document.get();
        // Nearly always nothing has changed, and a login must then not need the store to be writable.
        boolean news = active
                ? entry != null && !entry.equals(before.owner(name).entry())
                : before.tokens().values().stream()
                        .anyMatch(token -> token.user().equals(name));
        return news
                && document.edit(follow).owner(name).generation()
                        != before.owner(name).generation();
    }

    /** Whether some user has the name, or once had it. */
    boolean hasHad(String name) {
        AccessState state = document.get();
        return state.users().containsKey(name) || state.owners().containsKey(name);
    }

    String salt() {
        return document.get().salt();
    }

    private static void requireNoRules(AccessState state, String name) {
        List<String> groups =
                existing(state, name).groups.stream().map(Holder.GROUP::key).toList();
        state.projects().forEach((project, grants) -> {
            String own = Holder.USER.key(name);
            for (String holder : Iterables.concat(List.of(own), groups)) {
                Grant grant = grants.get(holder);
                if (grant != null && grant.hasRules()) {
                    throw RequestErrors.conflict(
                            "No rule holds for an administrator, and '%s' has rules in the project '%s'. %s first."
                                    .formatted(
                                            name,
                                            project,
                                            holder.equals(own)
                                                    ? "Withdraw that grant"
                                                    : "Take them out of the " + holder.replaceFirst(":", " ")));
                }
            }
        });
    }

    private static User existing(AccessState state, String name) {
        User user = state.users().get(AccessNames.canonical(name));
        if (user == null) {
            throw RequestErrors.notFound("user", name);
        }
        return user;
    }
}
