package io.ashlar.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ashlar.manager.access.Role;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import java.io.Closeable;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Finds out who a caller is, and what they may do now. Every refusal is an {@link AshlarException}. */
public final class Authenticator implements Closeable {
    private static final Logger LOG = System.getLogger(Authenticator.class.getName());
    private static final String PASSWORD = "password";
    private static final String WRONG = "The user name or password is wrong.";

    private final AccessRegistry accounts;
    private final LoginAudit audit;
    private final @Nullable LdapDirectory directory;
    private final LoginThrottle throttle = new LoginThrottle(System::nanoTime);
    /** One check at a time for an address, so that guesses sent together are counted, and cannot take every core. */
    private final Striped<Lock> checks = Striped.lock(64);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ashlar-directory")
            .build());

    private final HashFunction mac = Hashing.hmacSha256(RandomSecrets.bytes(32));
    /** Passwords that have matched, since Basic authentication sends one with every request. */
    private final Cache<String, Boolean> matched = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    private final Cache<String, Boolean> matchedInDirectory = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    public Authenticator(AccessRegistry accounts, ServerOptions options, AuditLog audit) {
        this.accounts = accounts;
        this.audit = new LoginAudit(audit);
        ServerSettings.Ldap ldap = options.settings().ldap();
        this.directory = ldap == null
                ? null
                : new LdapDirectory(ldap, options, (name, active, entry) -> {
                    if (accounts.users().followDirectory(name, active, entry)) {
                        audit.record(name, "", "new directory entry", null, name, "ok");
                    }
                });
        if (directory != null) {
            var unused = timer.scheduleWithFixedDelay(this::checkTokenOwners, 0, 1, TimeUnit.MINUTES);
        }
    }

    /** By the request's {@code Authorization} header: Basic or Bearer. */
    public Caller authenticate(Request request) {
        String header = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "");
        String address = Request.getRemoteAddr(request);
        int space = header.indexOf(' ');
        String scheme = header.substring(0, Math.max(space, 0));
        String value = header.substring(space + 1).strip();
        if (scheme.equalsIgnoreCase("Bearer")) {
            return token(value, false, address);
        }
        if (scheme.equalsIgnoreCase("Basic") && BaseEncoding.base64().canDecode(value)) {
            List<String> pair = Splitter.on(':')
                    .limit(2)
                    .splitToList(new String(BaseEncoding.base64().decode(value), UTF_8));
            return login(pair.get(0), pair.size() == 2 ? pair.get(1) : "", address);
        }
        throw RequestErrors.unauthenticated("Sign in first: give a user name and password, or a token.");
    }

    /** An API token may stand for the password, under any user name. */
    public Caller login(String user, String password, String address) {
        if (password.startsWith(Token.PREFIX)) {
            return token(password, false, address);
        }
        String name = AccessNames.canonical(user);
        UserRegistry.User account = accounts.users().all().get(name);
        LdapDirectory outside = account == null && AccessNames.isName(name) ? directory : null;
        String credential = account == null ? "" : credential(account);
        Cache<String, Boolean> known = outside == null ? matched : matchedInDirectory;
        // Asking the directory may show that the name has a new owner.
        Supplier<String> key = () -> mac.hashString(
                        String.join(
                                "\0",
                                address,
                                credential,
                                String.valueOf(accounts.users().id(name).generation()),
                                String.valueOf(name.length()),
                                name,
                                password),
                        UTF_8)
                .toString();
        boolean remembered = known.getIfPresent(key.get()) != null && (account == null || !account.disabled());
        if (remembered) {
            checkThrottle(name, address, true);
        } else {
            check(name, address, () -> {
                boolean right = outside != null
                        ? outside.accepts(name, password)
                        : known.getIfPresent(key.get()) != null
                                || verifier(name).matches(password);
                if (right) {
                    known.put(key.get(), true);
                }
                return right && (outside != null || (account != null && !account.disabled()));
            });
        }
        return new Caller(accounts.users().id(name), outside != null, credential, address, !remembered);
    }

    /**
     * For the start of a session or connection, which is always audited. A password or token that merely comes with
     * each request is not.
     */
    public Caller signIn(Caller caller) {
        if (!caller.audited()) {
            confirm(caller, means(caller));
            audit.accepted(caller.name(), caller.address(), means(caller));
        }
        return caller;
    }

    /** For SCRAM's first step. An unknown user gets a stand-in that never matches, and looks no different. */
    public PasswordVerifier verifier(String user) {
        UserRegistry.User account = accounts.users().all().get(AccessNames.canonical(user));
        if (account != null) {
            return account.password();
        }
        Base64.Encoder text = Base64.getEncoder();
        byte[] salt = HexFormat.of()
                .parseHex(RandomSecrets.hash(accounts.users().salt() + AccessNames.canonical(user)), 0, 32);
        return new PasswordVerifier(
                PasswordVerifier.ITERATIONS,
                text.encodeToString(salt),
                text.encodeToString(RandomSecrets.bytes(32)),
                text.encodeToString(RandomSecrets.bytes(32)));
    }

    /** For SCRAM's last step: {@code proof} says whether the client has shown that it knows the verifier's password. */
    public Caller login(String user, Predicate<PasswordVerifier> proof, String address) {
        String name = AccessNames.canonical(user);
        UserRegistry.User account = accounts.users().all().get(name);
        check(name, address, () -> account != null && proof.test(account.password()) && !account.disabled());
        return new Caller(accounts.users().id(name), false, credential(Objects.requireNonNull(account)), address, true);
    }

    /** @param session whether the secret came in a browser's cookie */
    public Caller token(String secret, boolean session, String address) {
        Token token = accounts.tokens().find(Token.idOf(secret));
        if (token == null
                || token.session() != session
                || !RandomSecrets.same(token.hash(), RandomSecrets.hash(secret))) {
            AshlarException wrong = RequestErrors.unauthenticated(
                    session ? "The session has ended. Sign in again." : "The token is wrong, revoked or expired.");
            audit.refusedCheaply("", address, session ? "session" : "token", wrong);
            throw wrong;
        }
        Caller caller = new Caller(
                accounts.users().id(token.user()), token.directory(), Token.PREFIX + token.id(), address, false);
        confirm(caller, session ? "session" : means(caller));
        return caller;
    }

    /** Who the caller is now. It fails once their password or token has gone, or their account. */
    public Identity identify(Caller caller) {
        UserRegistry.User account = accounts.users().all().get(caller.name());
        Optional<String> token = tokenId(caller);
        Optional<Identity> identity = Optional.empty();
        if (token.isEmpty() || accounts.tokens().find(token.get()) != null) {
            if (caller.directory() && account == null && directory != null) {
                identity = directory.find(caller.name());
            } else if (!caller.directory()
                    && account != null
                    && !account.disabled()
                    && (token.isPresent() || caller.credential().equals(credential(account)))) {
                identity = Optional.of(new Identity(caller.name(), account.admin(), Set.copyOf(account.groups())));
            }
        }
        return identity.filter(who -> accounts.users().id(who.name()).equals(caller.id()))
                .orElseThrow(Authenticator::loginEnded);
    }

    static AshlarException loginEnded() {
        return RequestErrors.unauthenticated("The login is no longer valid. Sign in again.");
    }

    /** A project that does not exist is refused like one that is closed, except to an administrator. */
    public Rights require(Caller caller, String project, Role role) {
        Identity who = identify(caller);
        Optional<Rights> rights = accounts.grants().rights(who, project);
        if (who.admin() && rights.isEmpty()) {
            throw RequestErrors.notFound("project", project);
        }
        return rights.filter(granted -> granted.role().includes(role))
                .orElseThrow(() -> RequestErrors.forbidden(
                        "The user '%s' needs the role '%s' in the project '%s'.".formatted(who.name(), role, project)));
    }

    /** Empty if there is no such user. */
    Optional<Identity> find(String user) {
        String name = AccessNames.canonical(user);
        return Optional.ofNullable(accounts.users().all().get(name))
                .map(account -> new Identity(name, account.admin(), Set.copyOf(account.groups())))
                .or(() ->
                        directory().filter(unused -> AccessNames.isName(name)).flatMap(outside -> outside.find(name)));
    }

    Optional<LdapDirectory> directory() {
        return Optional.ofNullable(directory);
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    /** The token or session that the caller came with. */
    public static Optional<String> tokenId(Caller caller) {
        return caller.credential().startsWith(Token.PREFIX)
                ? Optional.of(caller.credential().substring(Token.PREFIX.length()))
                : Optional.empty();
    }

    /** A user who is disabled loses their tokens even if none is used before they are enabled again. */
    private void checkTokenOwners() {
        try {
            accounts.tokens().all().stream()
                    .filter(Token::directory)
                    .map(Token::user)
                    .distinct()
                    .forEach(Objects.requireNonNull(directory)::find);
        } catch (AshlarException e) {
            LOG.log(Logger.Level.WARNING, "The owners of tokens could not be checked: " + e.getMessage());
        }
    }

    private void confirm(Caller caller, String means) {
        try {
            identify(caller);
        } catch (AshlarException e) {
            audit.refusedCheaply(caller.name(), caller.address(), means, e);
            throw e;
        }
    }

    private void check(String user, String address, BooleanSupplier right) {
        // Whatever else was typed as a name may be a password, or long.
        String name = AccessNames.isName(user) ? user : "?";
        checkThrottle(name, address, false);
        Lock lock = checks.get(address);
        lock.lock();
        try {
            checkThrottle(name, address, false);
            if (passes(name, address, right)) {
                throttle.passed(name, address);
                audit.accepted(name, address, PASSWORD);
                return;
            }
            throttle.missed(name, address);
        } finally {
            lock.unlock();
        }
        AshlarException wrong = RequestErrors.unauthenticated(WRONG);
        audit.refused(shown(name), address, PASSWORD, wrong);
        throw wrong;
    }

    private boolean passes(String name, String address, BooleanSupplier right) {
        try {
            return right.getAsBoolean();
        } catch (AshlarException e) {
            audit.refusedCheaply(shown(name), address, PASSWORD, e);
            throw e;
        }
    }

    private void checkThrottle(String name, String address, boolean known) {
        passes(name, address, () -> {
            throttle.check(name, address, known);
            return true;
        });
    }

    /** A name that nobody has may be a password, typed in the wrong box. */
    private String shown(String name) {
        return accounts.users().hasHad(name) || (directory != null && directory.remembers(name)) ? name : "?";
    }

    private static String means(Caller caller) {
        return tokenId(caller).map(id -> "token " + id).orElse(PASSWORD);
    }

    private static String credential(UserRegistry.User account) {
        return "password:" + account.password().salt();
    }
}
