package io.ashlar.server.api;

import io.ashlar.server.access.Authenticator;
import io.ashlar.server.access.Caller;
import io.ashlar.server.access.Identity;
import io.ashlar.server.access.PasswordVerifier;
import io.ashlar.server.access.Token;
import io.ashlar.server.access.UserRegistry;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.frontend.SessionCookies;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** The caller's own session, password and tokens. */
record LoginRoutes(ServerContext server) {
    private static final Duration SESSION = Duration.ofHours(12);
    private static final int LONGEST_TOKEN_NAME = 128;
    private static final int MOST_TOKEN_DAYS = 36_500;

    record Login(String user, String password) {}

    /** @param csrfToken for a browser's session, what to send as {@code X-CSRF-Token} */
    record Me(
            String user,
            boolean admin,
            boolean directory,
            Set<String> groups,
            List<ProjectRoutes.ProjectInfo> projects,
            @Nullable String csrfToken) {}

    record PasswordChange(String current, String password) {}

    record NewToken(String name, @Nullable Integer days) {}

    /** @param secret only in the reply that makes it */
    record TokenInfo(
            String id,
            String user,
            String name,
            Instant created,
            @Nullable Instant expires,
            @Nullable String secret) {
        static TokenInfo of(Token token, @Nullable String secret) {
            return new TokenInfo(token.id(), token.user(), token.name(), token.created(), token.expires(), secret);
        }
    }

    void add(Routes routes) {
        routes.post("/session", RequiredAccess.NOBODY, "Signs a browser in, with a cookie.")
                .reads(Login.class)
                .answers(Me.class, this::signIn);
        routes.get("/session", RequiredAccess.LOGIN, "The caller, and their projects.")
                .answers(Me.class, call -> me(call.caller(), session(call).orElse(null)));
        routes.delete("/session", RequiredAccess.LOGIN, "Signs a browser out.").does(call -> {
            session(call)
                    .flatMap(secret -> Authenticator.tokenId(call.caller()))
                    .ifPresent(server.accounts().tokens()::revoke);
            SessionCookies.set(call, "", Duration.ZERO);
        });
        routes.put(
                        "/password",
                        RequiredAccess.LOGIN,
                        "Changes the caller's password, which ends their sessions and tokens.")
                .reads(PasswordChange.class)
                .does(this::changePassword);
        routes.get("/tokens", RequiredAccess.LOGIN, "The caller's API tokens. An administrator sees everyone's.")
                .lists(
                        TokenInfo.class,
                        call -> tokens(call)
                                .map(token -> TokenInfo.of(token, null))
                                .toList());
        routes.post(
                        "/tokens",
                        RequiredAccess.LOGIN,
                        "Makes an API token with the caller's rights. Its secret is shown only here.")
                .reads(NewToken.class)
                .status(201)
                .answers(TokenInfo.class, this::issue);
        routes.delete("/tokens/{id}", RequiredAccess.LOGIN, "Revokes a token.")
                .does(call -> server.accounts()
                        .tokens()
                        .revoke(tokens(call)
                                .map(Token::id)
                                .filter(call.path("id")::equals)
                                .findAny()
                                .orElseThrow(() -> RequestErrors.notFound("token", call.path("id")))));
    }

    private Me signIn(ApiCall call) throws IOException {
        Login login = call.body(Login.class);
        Caller caller = server.authenticator()
                .signIn(byPassword(login.user(), login.password(), Request.getRemoteAddr(call.request())));
        String secret = server.accounts()
                .tokens()
                .issue(caller, true, "session", SESSION)
                .secret();
        SessionCookies.set(call, secret, SESSION);
        return me(caller, secret);
    }

    private Me me(Caller caller, @Nullable String session) {
        Identity who = server.authenticator().identify(caller);
        return new Me(
                who.name(),
                who.admin(),
                caller.directory(),
                who.groups(),
                new ProjectRoutes(server).open(who),
                session == null ? null : SessionCookies.csrfToken(session));
    }

    private static Optional<String> session(ApiCall call) {
        return call.request().getHeaders().contains("Authorization")
                ? Optional.empty()
                : SessionCookies.secret(call.request());
    }

    private void changePassword(ApiCall call) throws IOException {
        PasswordChange change = call.body(PasswordChange.class);
        if (call.caller().directory()) {
            throw RequestErrors.bad("Your password is kept in the LDAP directory. Change it there.");
        }
        byPassword(call.caller().name(), change.current(), call.caller().address());
        PasswordVerifier password = PasswordVerifier.of(change.password());
        server.accounts()
                .users()
                .change(
                        call.caller().name(),
                        user -> new UserRegistry.User(password, user.admin(), user.disabled(), user.groups()));
    }

    private TokenInfo issue(ApiCall call) throws IOException {
        NewToken wanted = call.body(NewToken.class);
        // Otherwise a stolen token would outlive its revocation.
        if (Authenticator.tokenId(call.caller()).isPresent() && session(call).isEmpty()) {
            throw RequestErrors.forbidden("A token cannot make tokens. Sign in with your password.");
        }
        Integer days = wanted.days();
        if (wanted.name().isBlank()
                || wanted.name().length() > LONGEST_TOKEN_NAME
                || (days != null && (days < 1 || days > MOST_TOKEN_DAYS))) {
            throw RequestErrors.bad("A token has a name of 1 to %s characters, and lasts 1 to %s days."
                    .formatted(LONGEST_TOKEN_NAME, MOST_TOKEN_DAYS));
        }
        Token.Issued issued = server.accounts()
                .tokens()
                .issue(call.caller(), false, wanted.name(), days == null ? null : Duration.ofDays(days));
        call.note(issued.token().id());
        return TokenInfo.of(issued.token(), issued.secret());
    }

    private Stream<Token> tokens(ApiCall call) {
        Identity who = server.authenticator().identify(call.caller());
        return server.accounts().tokens().all().stream()
                .filter(token ->
                        !token.session() && (who.admin() || token.user().equals(who.name())));
    }

    private Caller byPassword(String user, String password, String address) {
        Caller caller = server.authenticator().login(user, password, address);
        if (Authenticator.tokenId(caller).isPresent()) {
            throw RequestErrors.unauthenticated("This needs a password, not a token.");
        }
        return caller;
    }
}
