package io.ashlar.server.access;

import io.ashlar.server.Refusals;
import io.ashlar.server.SharedDocument;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.Project;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users, tokens, projects and grants, kept in the store. Names of users and groups are in lower case. */
public final class Accounts {
    public static final String FIRST_ADMIN = "admin";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@ -]{0,127}(?<! )");
    private static final int MOST_TOKENS = 100;
    private static final int MOST_SESSIONS = 20;

    /** @param admin has every right in every project, and manages users */
    public record User(Verifier password, boolean admin, boolean disabled, List<String> groups) {}

    public enum Holder {
        USER,
        GROUP;

        String key(String name) {
            return name().toLowerCase(Locale.ROOT) + ":" + canonical(name);
        }
    }

    /**
     * @param projects for each, the grants by {@code user:NAME} or {@code group:NAME}
     * @param salt makes the stand-in verifiers of unknown users the same on every server
     */
    record State(
            Map<String, User> users, Map<String, Token> tokens, Map<String, Map<String, Grant>> projects, String salt) {
        State copy() {
            Map<String, Map<String, Grant>> grants = new TreeMap<>();
            projects.forEach((name, given) -> grants.put(name, new TreeMap<>(given)));
            return new State(new TreeMap<>(users), new TreeMap<>(tokens), grants, salt);
        }
    }

    private final StoreHandle store;
    private final SharedDocument<State> document;

    public Accounts(StoreHandle store) {
        this.store = store;
        this.document = new SharedDocument<>(
                store.store(), "accounts", State.class, new State(Map.of(), Map.of(), Map.of(), Secrets.text(16)));
    }

    public static String canonical(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Does nothing if there are users. Returns the password if it made one up. */
    public @Nullable String createFirstAdmin(@Nullable String given) {
        if (!users().isEmpty()) {
            return null;
        }
        String password = given == null || given.isEmpty() ? Secrets.text(12) : given;
        User admin = new User(Verifier.of(password), true, false, List.of());
        State after = edit(state -> {
            if (state.users.isEmpty()) {
                state.users.put(FIRST_ADMIN, admin);
            }
        });
        return !password.equals(given) && admin.equals(after.users.get(FIRST_ADMIN)) ? password : null;
    }

    /** For whoever can start a server on the store and has lost the password. Returns it if it made one up. */
    public @Nullable String resetAdmin(@Nullable String given) {
        String password = given == null || given.isEmpty() ? Secrets.text(12) : given;
        User admin = new User(Verifier.of(password), true, false, List.of());
        edit(state -> {
            state.users.put(FIRST_ADMIN, admin);
            state.tokens.values().removeIf(token -> token.user().equals(FIRST_ADMIN));
        });
        return password.equals(given) ? null : password;
    }

    public Map<String, User> users() {
        return Collections.unmodifiableMap(document.get().users);
    }

    /** Adds a user who has no rights yet. */
    public void createUser(String name, String password) {
        createUser(name, new User(Verifier.of(password), false, false, List.of()));
    }

    public void createUser(String name, User user) {
        requireName(name);
        edit(state -> {
            if (state.users.putIfAbsent(canonical(name), user) != null) {
                throw Refusals.conflict("There is already a user '" + name + "'.");
            }
        });
    }

    /** A new password ends the user's logins and tokens, since it may answer a theft. */
    public void changeUser(String name, UnaryOperator<User> change) {
        edit(state -> {
            User before = existing(state, name);
            User after = change.apply(before);
            state.users.put(canonical(name), after);
            if (!after.password.equals(before.password)) {
                state.tokens.values().removeIf(token -> token.user().equals(canonical(name)));
            }
        });
    }

    public void deleteUser(String name) {
        edit(state -> {
            existing(state, name);
            state.users.remove(canonical(name));
            state.tokens.values().removeIf(token -> token.user().equals(canonical(name)));
            state.projects.values().forEach(grants -> grants.remove(Holder.USER.key(name)));
        });
    }

    public List<Token> tokens() {
        return document.get().tokens.values().stream()
                .filter(Token::live)
                .sorted(Comparator.comparing(Token::created))
                .toList();
    }

    /** A session past the limit ends the user's oldest. */
    public Token.Issued issue(Caller owner, boolean session, String name, @Nullable Duration life) {
        Token.Issued issued = Token.issue(owner, session, name, life);
        edit(state -> {
            List<Token> held = state.tokens.values().stream()
                    .filter(token -> token.user().equals(owner.name()) && token.session() == session)
                    .sorted(Comparator.comparing(Token::created))
                    .toList();
            if (session && held.size() >= MOST_SESSIONS) {
                state.tokens.remove(held.get(0).id());
            } else if (held.size() >= MOST_TOKENS) {
                throw Refusals.tooLarge("A user may have " + MOST_TOKENS + " tokens. Revoke one first.");
            }
            state.tokens.put(issued.token().id(), issued.token());
        });
        return issued;
    }

    public void revoke(String tokenId) {
        edit(state -> state.tokens.remove(tokenId));
    }

    /** Those made here, those in which the command line has put models, and the default one. */
    public Set<String> projects() {
        Set<String> names = new TreeSet<>(document.get().projects.keySet());
        names.add(Project.DEFAULT);
        Catalog.projects(store.store()).stream()
                .filter(name -> !store.catalog(name).current().models().isEmpty())
                .forEach(names::add);
        return names;
    }

    public boolean hasProject(String name) {
        if (name.equals(Project.DEFAULT) || document.get().projects.containsKey(name)) {
            return true;
        }
        // Listing the store is slow, so a project that is found there is noted, and stays when its last model goes.
        boolean found = projects().contains(name);
        if (found) {
            edit(state -> state.projects.putIfAbsent(name, Map.of()));
        }
        return found;
    }

    public void createProject(String name) {
        requireName(name);
        if (projects().stream().anyMatch(name::equalsIgnoreCase)) {
            throw Refusals.conflict("There is already a project '" + name + "'.");
        }
        edit(state -> state.projects.putIfAbsent(name, Map.of()));
    }

    /** Forgets its grants. */
    public void deleteProject(String name) {
        edit(state -> state.projects.remove(name));
    }

    /** By the user's or group's name. */
    public Map<String, Grant> grants(String project, Holder holder) {
        String prefix = holder.key("");
        Map<String, Grant> byName = new TreeMap<>();
        grants(project).forEach((key, grant) -> {
            if (key.startsWith(prefix)) {
                byName.put(key.substring(prefix.length()), grant);
            }
        });
        return byName;
    }

    private Map<String, Grant> grants(String project) {
        return document.get().projects.getOrDefault(project, Map.of());
    }

    public void grant(String project, Holder holder, String name, Grant grant) {
        edit(state -> state.projects
                .computeIfAbsent(project, unused -> new TreeMap<>())
                .put(holder.key(name), grant));
    }

    public void withdraw(String project, Holder holder, String name) {
        edit(state -> {
            if (state.projects.getOrDefault(project, new TreeMap<>()).remove(holder.key(name)) == null) {
                throw Refusals.notFound("grant to", name);
            }
        });
    }

    /** A grant to the user stands in place of those to the user's groups. */
    public Optional<Rights> rights(Identity who, String project) {
        if (who.admin()) {
            return hasProject(project) ? Optional.of(Rights.ALL) : Optional.empty();
        }
        Map<String, Grant> grants = grants(project);
        Grant own = grants.get(Holder.USER.key(who.name()));
        List<Grant> held = own != null
                ? List.of(own)
                : who.groups().stream()
                        .sorted()
                        .flatMap(group -> Stream.ofNullable(grants.get(Holder.GROUP.key(group))))
                        .toList();
        return held.isEmpty() ? Optional.empty() : Optional.of(Grant.combine(held));
    }

    /** One just made on another server is found too. */
    @Nullable
    Token token(String id) {
        Token token = document.get().tokens.get(id);
        token = token != null ? token : document.latest().tokens.get(id);
        return token != null && token.live() ? token : null;
    }

    String salt() {
        return document.get().salt;
    }

    private State edit(Consumer<State> change) {
        return document.update(before -> {
            State state = before.copy();
            state.tokens.values().removeIf(token -> !token.live());
            change.accept(state);
            if (hasAdmin(before) && !hasAdmin(state)) {
                throw Refusals.bad("That would leave the server with no administrator.");
            }
            return state;
        });
    }

    private static boolean hasAdmin(State state) {
        return state.users.values().stream().anyMatch(user -> user.admin && !user.disabled);
    }

    private static User existing(State state, String name) {
        User user = state.users.get(canonical(name));
        if (user == null) {
            throw Refusals.notFound("user", name);
        }
        return user;
    }

    static boolean isName(String name) {
        return NAME.matcher(name).matches() && !name.contains("  ");
    }

    private static void requireName(String name) {
        if (!isName(name)) {
            throw Refusals.bad(
                    "A name has 1 to 128 letters, digits, single spaces and _ . @ -, and starts with a letter, a digit or _.");
        }
    }
}
