package io.ashlar.server.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ashlar.manager.access.Role;
import io.ashlar.server.access.Caller;
import io.ashlar.server.access.UserId;
import io.ashlar.server.base.ApiJson;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.SharedJsonDocument;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.query.QuerySession;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Queries that users keep, for themselves or for the whole project. */
record SavedQueryRoutes(ServerContext server) {
    private static final int MOST_FOR_A_USER = 500;
    private static final int MOST_BYTES_FOR_A_USER = 1 << 20;

    /** @param view whatever the client wants back with it, such as a chart's settings */
    record QueryToSave(
            String name,
            String sql,
            boolean shared,
            @Nullable ObjectNode view) {}

    /** @param ownerGeneration tells the owner from other users who have had that name */
    record SavedQuery(
            String id,
            String owner,
            int ownerGeneration,
            Instant saved,
            String name,
            String sql,
            boolean shared,
            @Nullable ObjectNode view) {
        boolean isOf(Caller caller) {
            return caller.id().equals(new UserId(owner, ownerGeneration));
        }
    }

    record SavedQueries(List<SavedQuery> queries) {}

    void add(Routes routes) {
        String path = "/projects/{project}/saved-queries";
        routes.get(path, RequiredAccess.QUERY, "The caller's saved queries, and those that others share.")
                .lists(
                        SavedQuery.class,
                        call -> document(call.project()).latest().queries().stream()
                                .filter(query -> query.shared() || query.isOf(call.caller()))
                                .sorted(Comparator.comparing(SavedQuery::name, String.CASE_INSENSITIVE_ORDER))
                                .toList());
        routes.post(path, RequiredAccess.QUERY, "Saves a query.")
                .reads(QueryToSave.class)
                .status(201)
                .answers(SavedQuery.class, call -> save(call, QuerySession.newId(), false));
        routes.put(path + "/{id}", RequiredAccess.QUERY, "Replaces one of the caller's saved queries.")
                .reads(QueryToSave.class)
                .answers(SavedQuery.class, call -> save(call, call.path("id"), true));
        routes.delete(
                        path + "/{id}",
                        RequiredAccess.QUERY,
                        "Deletes one of the caller's saved queries. The role admin may delete a shared one.")
                .does(call -> document(call.project())
                        .update(document -> new SavedQueries(
                                without(document, call, call.rights().role() == Role.ADMIN))));
    }

    void forget(String project, Predicate<String> owners) {
        document(project)
                .update(document -> new SavedQueries(document.queries().stream()
                        .filter(query -> !owners.test(query.owner()))
                        .toList()));
    }

    private SavedQuery save(ApiCall call, String id, boolean replaces) throws IOException {
        QueryToSave given = call.body(QueryToSave.class);
        if (given.name().isBlank()) {
            throw RequestErrors.bad("Give the query a name.");
        }
        SavedQuery saved = new SavedQuery(
                id,
                call.caller().name(),
                call.caller().id().generation(),
                Instant.now(),
                given.name(),
                given.sql(),
                given.shared(),
                given.view());
        document(call.project()).update(document -> {
            List<SavedQuery> all = new ArrayList<>(replaces ? without(document, call, false) : document.queries());
            all.add(saved);
            List<SavedQuery> own =
                    all.stream().filter(query -> query.isOf(call.caller())).toList();
            if (own.size() > MOST_FOR_A_USER || ApiJson.write(own).length > MOST_BYTES_FOR_A_USER) {
                throw RequestErrors.tooLarge("A user may save %s queries in a project, of %s bytes together."
                        .formatted(MOST_FOR_A_USER, MOST_BYTES_FOR_A_USER));
            }
            return new SavedQueries(all);
        });
        return saved;
    }

    private static List<SavedQuery> without(SavedQueries document, ApiCall call, boolean anyShared) {
        List<SavedQuery> rest = new ArrayList<>(document.queries());
        if (!rest.removeIf(query ->
                query.id().equals(call.path("id")) && (query.isOf(call.caller()) || (anyShared && query.shared())))) {
            throw RequestErrors.notFound("saved query of yours", call.path("id"));
        }
        return rest;
    }

    private SharedJsonDocument<SavedQueries> document(String project) {
        return new SharedJsonDocument<>(
                server.store().store(),
                "saved-" + ChecksummedBlobs.label(project),
                SavedQueries.class,
                new SavedQueries(List.of()));
    }
}
