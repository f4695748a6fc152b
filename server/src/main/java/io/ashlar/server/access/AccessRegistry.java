package io.ashlar.server.access;

import io.ashlar.storage.StoreHandle;

/** The parts of a server's access control that are kept in the store. They share one document, so a change across them is one commit. */
public record AccessRegistry(UserRegistry users, TokenRegistry tokens, ProjectRegistry projects, GrantRegistry grants) {
    public static AccessRegistry of(StoreHandle store) {
        AccessDocument document = new AccessDocument(store.store());
        ProjectRegistry projects = new ProjectRegistry(document, store);
        return new AccessRegistry(
                new UserRegistry(document),
                new TokenRegistry(document),
                projects,
                new GrantRegistry(document, projects, store));
    }
}
