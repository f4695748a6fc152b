package io.ashlar.server.access;

import io.ashlar.server.base.RequestErrors;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tokens and sessions that are live. */
public final class TokenRegistry {
    private static final int MOST_TOKENS = 100;
    private static final int MOST_SESSIONS = 20;

    private final AccessDocument document;

    TokenRegistry(AccessDocument document) {
        this.document = document;
    }

    public List<Token> all() {
        return document.get().tokens().values().stream()
                .filter(Token::live)
                .sorted(Comparator.comparing(Token::created))
                .toList();
    }

    /** A session past the limit ends the user's oldest. */
    public Token.Issued issue(Caller owner, boolean session, String name, @Nullable Duration life) {
        Token.Issued issued = Token.issue(owner, session, name, life);
        document.edit(state -> {
            // The login may have ended since it was checked, and the token would outlive that.
            UserRegistry.User account = state.users().get(owner.name());
            if (state.owner(owner.name()).generation() != owner.id().generation()
                    || (account != null && account.disabled())) {
                throw Authenticator.loginEnded();
            }
            List<Token> tokens = state.tokens().values().stream()
                    .filter(token -> token.user().equals(owner.name()) && token.session() == session)
                    .sorted(Comparator.comparing(Token::created))
                    .toList();
            if (session && tokens.size() >= MOST_SESSIONS) {
                state.tokens().remove(tokens.get(0).id());
            } else if (tokens.size() >= MOST_TOKENS) {
                throw RequestErrors.tooLarge("A user may have " + MOST_TOKENS + " tokens. Revoke one first.");
            }
            state.tokens().put(issued.token().id(), issued.token());
        });
        return issued;
    }

    public void revoke(String tokenId) {
        document.edit(state -> state.tokens().remove(tokenId));
    }

    /** One just made on another server is found too. */
    @Nullable
    Token find(String id) {
        Token token = document.get().tokens().get(id);
        token = token != null ? token : document.latest().tokens().get(id);
        return token != null && token.live() ? token : null;
    }
}
