package io.ashlar.server.access;

import io.ashlar.manager.apply.AccessRules;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.SharedJsonDocument;
import io.ashlar.storage.store.Store;
import java.util.Map;
import java.util.function.Consumer;

/** Reads and changes the one {@link AccessState} that all servers on a store share. */
final class AccessDocument {
    private final SharedJsonDocument<AccessState> document;

    AccessDocument(Store store) {
        this.document = new SharedJsonDocument<>(
                store,
                AccessRules.ROOT,
                AccessState.class,
                new AccessState(Map.of(), Map.of(), Map.of(), RandomSecrets.text(16), Map.of()));
    }

    AccessState get() {
        return document.get();
    }

    AccessState latest() {
        return document.latest();
    }

    /** Changes a copy, which also loses its expired tokens, and commits it. */
    AccessState edit(Consumer<AccessState> change) {
        return document.update(before -> {
            AccessState state = before.copy();
            state.tokens().values().removeIf(token -> !token.live());
            change.accept(state);
            if (hasAdmin(before) && !hasAdmin(state)) {
                throw RequestErrors.bad("That would leave the server with no administrator.");
            }
            return state;
        });
    }

    private static boolean hasAdmin(AccessState state) {
        return state.users().values().stream().anyMatch(user -> user.admin() && !user.disabled());
    }
}
