package io.ashlar.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Striped;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.AuditLog;
import io.ashlar.server.Refusals;
import io.ashlar.server.ServerOptions;
import io.ashlar.server.ServerSettings;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Finds out who a caller is, and what they may do now. Every refusal is an {@link AshlarException}. */
public final class Authenticator {
    private static final String WRONG = "The user name or password is wrong.";

    private final Accounts accounts;
    private final AuditLog audit;
    private final @Nullable Directory directory;
    private final Throttle throttle = new Throttle(System::nanoTime);
    /** One check at a time for an address, so that guesses sent together are counted, and cannot take every core. */
    private final Striped<Lock> checks = Striped.lock(64);

    /** They cost their sender nothing, and must not fill the disk. */
    private final RateLimiter wrongTokensLogged = RateLimiter.create(1);

    private final HashFunction mac = Hashing.hmacSha256(Secrets.bytes(32));
    /** Passwords that have matched, since Basic authentication sends one with every request. */
    private final Cache<String, Boolean> matched = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    private final Cache<String, Boolean> matchedInDirectory = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Directory.MEMORY)
            .build();

    public Authenticator(Accounts accounts, ServerOptions options, AuditLog audit) {
        this.accounts = accounts;
        this.audit = audit;
        ServerSettings.Ldap ldap = options.settings().ldap();
        this.directory = ldap == null ? null : new Directory(ldap, options);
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
        throw Refusals.unauthenticated("Sign in first: give a user name and password, or a token.");
    }

    /** An API token may stand for the password, under any user name. */
    public Caller login(String user, String password, String address) {
        if (password.startsWith(Token.PREFIX)) {
            return token(password, false, address);
        }
        String name = Accounts.canonical(user);
        Accounts.User account = accounts.users().get(name);
        Directory outside = account == null && Accounts.isName(name) ? directory : null;
        Caller caller = new Caller(name, outside != null, account == null ? "" : credential(account), address);
        Cache<String, Boolean> known = outside == null ? matched : matchedInDirectory;
        String key = mac.hashString(
                        String.join("\0", address, caller.credential(), String.valueOf(name.length()), name, password),
                        UTF_8)
                .toString();
        if (known.getIfPresent(key) != null && (account == null || !account.disabled())) {
            throttle.check(name, address, true);
            return caller;
        }
        return checked(caller, () -> {
            boolean right = known.getIfPresent(key) != null
                    || (outside != null
                            ? outside.accepts(name, password)
                            : verifier(name).matches(password));
            if (right) {
                known.put(key, true);
            }
            return right && (outside != null || (account != null && !account.disabled()));
        });
    }

    /** For SCRAM's first step. An unknown user gets a stand-in that never matches, and looks no different. */
    public Verifier verifier(String user) {
        Accounts.User account = accounts.users().get(Accounts.canonical(user));
        if (account != null) {
            return account.password();
        }
        Base64.Encoder text = Base64.getEncoder();
        byte[] salt = HexFormat.of().parseHex(Secrets.hash(accounts.salt() + Accounts.canonical(user)), 0, 32);
        return new Verifier(
                Verifier.ITERATIONS,
                text.encodeToString(salt),
                text.encodeToString(Secrets.bytes(32)),
                text.encodeToString(Secrets.bytes(32)));
    }

    /** For SCRAM's last step: {@code proof} says whether the client has shown that it knows the verifier's password. */
    public Caller login(String user, Predicate<Verifier> proof, String address) {
        String name = Accounts.canonical(user);
        Accounts.User account = accounts.users().get(name);
        return checked(
                new Caller(name, false, account == null ? "" : credential(account), address),
                () -> account != null && proof.test(account.password()) && !account.disabled());
    }

    /** @param session whether the secret came in a browser's cookie */
    public Caller token(String secret, boolean session, String address) {
        Token token = accounts.token(Token.idOf(secret));
        if (token == null || token.session() != session || !Secrets.same(token.hash(), Secrets.hash(secret))) {
            if (wrongTokensLogged.tryAcquire()) {
                audit.record(
                        "",
                        address,
                        "login",
                        null,
                        session ? "session" : "token",
                        AshlarException.Code.UNAUTHENTICATED.name());
            }
            throw Refusals.unauthenticated(
                    session ? "The session has ended. Sign in again." : "The token is wrong, revoked or expired.");
        }
        Caller caller = new Caller(token.user(), token.directory(), Token.PREFIX + token.id(), address);
        identify(caller);
        return caller;
    }

    /** Who the caller is now. It fails once their password or token has gone, or their account. */
    public Identity identify(Caller caller) {
        Accounts.User account = accounts.users().get(caller.name());
        Optional<String> token = tokenId(caller);
        Optional<Identity> identity = Optional.empty();
        if (token.isEmpty() || accounts.token(token.get()) != null) {
            if (caller.directory() && account == null && directory != null) {
                identity = directory.find(caller.name());
            } else if (!caller.directory()
                    && account != null
                    && !account.disabled()
                    && (token.isPresent() || caller.credential().equals(credential(account)))) {
                identity = Optional.of(new Identity(caller.name(), account.admin(), Set.copyOf(account.groups())));
            }
        }
        return identity.orElseThrow(() -> Refusals.unauthenticated("The login is no longer valid. Sign in again."));
    }

    /** A project that does not exist is refused like one that is closed, except to an administrator. */
    public Rights require(Caller caller, String project, Role role) {
        Identity who = identify(caller);
        Optional<Rights> rights = accounts.rights(who, project);
        if (who.admin() && rights.isEmpty()) {
            throw Refusals.notFound("project", project);
        }
        return rights.filter(held -> held.role().includes(role))
                .orElseThrow(() -> Refusals.forbidden(
                        "The user '%s' needs the role '%s' in the project '%s'.".formatted(who.name(), role, project)));
    }

    public boolean knows(String user) {
        String name = Accounts.canonical(user);
        return accounts.users().containsKey(name)
                || (directory != null
                        && Accounts.isName(name)
                        && directory.find(name).isPresent());
    }

    /** The token or session that the caller came with. */
    public static Optional<String> tokenId(Caller caller) {
        return caller.credential().startsWith(Token.PREFIX)
                ? Optional.of(caller.credential().substring(Token.PREFIX.length()))
                : Optional.empty();
    }

    private Caller checked(Caller caller, BooleanSupplier right) {
        // Whatever else was typed as a name may be a password, or long.
        String name = Accounts.isName(caller.name()) ? caller.name() : "?";
        throttle.check(name, caller.address(), false);
        Lock lock = checks.get(caller.address());
        lock.lock();
        try {
            throttle.check(name, caller.address(), false);
            if (right.getAsBoolean()) {
                throttle.passed(name, caller.address());
                audit.record(name, caller.address(), "login", null, "password", "ok");
                return caller;
            }
            throttle.missed(name, caller.address());
        } finally {
            lock.unlock();
        }
        audit.record(
                knows(name) ? name : "?",
                caller.address(),
                "login",
                null,
                "password",
                AshlarException.Code.UNAUTHENTICATED.name());
        throw Refusals.unauthenticated(WRONG);
    }

    private static String credential(Accounts.User account) {
        return "password:" + account.password().salt();
    }
}
