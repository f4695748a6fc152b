package io.ashlar.server.api;

import io.ashlar.builder.api.RepeatedKeys;
import io.ashlar.builder.api.SourceProfile;
import io.ashlar.manager.access.Role;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Source;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequestBodies;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.models.ModelService;
import io.ashlar.server.models.SourceAllowList;
import io.ashlar.server.models.UploadedFiles;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.tools.init.DesignSuggestions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Uploaded files, and a look at any source before a model names it. */
record SourceRoutes(ServerContext server) {
    private static final String IN_MODEL =
            "Read a relative path as this stored model does, in place of among the uploads.";
    private static final int SAMPLE_ROWS = 20;

    /** @param source as in a model file, such as {@code {"path": "orders.csv"}} */
    record Place(Map<String, String> source) {}

    record SourceToProfile(
            Map<String, String> source, @Nullable Integer sampleRows) {}

    /** @param types those that the model pins, by column */
    record KeyToCheck(Map<String, String> source, List<String> key, Map<String, SqlType> types) {}

    /**
     * @param tables the facts, then each join
     * @param next a lookup to join, if joins are wanted and not dimensions and measures
     */
    record Design(List<DesignSuggestions.TableFacts> tables, DesignSuggestions.@Nullable TableFacts next) {}

    record SourceTable(String name, Map<String, String> source) {}

    /** @param folders with {@code urls}, where else the project's models may read */
    record Places(List<String> folders, List<String> urls, List<String> options, List<String> variables) {}

    void add(Routes routes) {
        ModelService modelService = server.modelService();
        routes.get("/projects/{project}/files", RequiredAccess.MODEL, "The project's uploaded files.")
                .lists(
                        UploadedFiles.Upload.class,
                        call -> modelService.uploads(call.project()).list());
        routes.put(
                        "/projects/{project}/files/{name}",
                        RequiredAccess.MODEL,
                        "Uploads a file, which a model then names as {\"path\": NAME}.")
                .readsBytes()
                .parameter("replace", "true: replace a file of that name.")
                .status(201)
                .answers(UploadedFiles.Upload.class, this::upload);
        routes.delete(
                        "/projects/{project}/files/{name}",
                        RequiredAccess.MODEL,
                        "Deletes an uploaded file that no model names.")
                .does(this::delete);
        routes.get(
                        "/projects/{project}/sources",
                        RequiredAccess.MODEL,
                        "What the administrator lets this project's models name, besides uploads.")
                .lists(
                        Places.class,
                        call -> modelService.allowances(call.project()).stream()
                                .map(allowance -> new Places(
                                        allowance.folders(),
                                        allowance.urls().stream()
                                                .filter(url -> !url.matches("(?s).*[?;@].*"))
                                                .toList(),
                                        allowance.options(),
                                        allowance.variables()))
                                .toList());
        routes.post(
                        "/projects/{project}/sources/tables",
                        RequiredAccess.MODEL,
                        "The tables of a folder, a Hive database or a JDBC database.")
                .reads(Place.class)
                .lists(SourceTable.class, call -> {
                    Source place = noted(
                            call,
                            modelService.admitPlace(
                                    call.project(), parse(call.body(Place.class).source())));
                    return modelService.read(call.project(), manager -> manager.tables(place)).stream()
                            .map(table -> table(call, table))
                            .toList();
                });
        routes.post(
                        "/projects/{project}/sources/profile",
                        RequiredAccess.MODEL,
                        "A source's columns, types, cardinalities and first rows.")
                .reads(SourceToProfile.class)
                .parameter("model", IN_MODEL)
                .answers(SourceProfile.class, call -> {
                    SourceToProfile asked = call.body(SourceToProfile.class);
                    Source source = source(call, asked.source(), call.parameter("model"));
                    return server.readWhileWanted(
                            call.caller(),
                            call.project(),
                            Role.MODEL,
                            manager -> manager.profile(
                                    source, Objects.requireNonNullElse(asked.sampleRows(), SAMPLE_ROWS)));
                });
        routes.post(
                        "/projects/{project}/sources/repeated-keys",
                        RequiredAccess.MODEL,
                        "Whether some columns of a source repeat, and so cannot be a join's key.")
                .reads(KeyToCheck.class)
                .parameter("model", IN_MODEL)
                .answers(RepeatedKeys.class, call -> {
                    KeyToCheck asked = call.body(KeyToCheck.class);
                    if (asked.key().isEmpty()) {
                        throw RequestErrors.bad("Give the columns of the 'key'.");
                    }
                    Source source = source(call, asked.source(), call.parameter("model"));
                    return server.readWhileWanted(
                            call.caller(),
                            call.project(),
                            Role.MODEL,
                            manager -> manager.repeatedKeys(source, asked.types(), asked.key()));
                });
        routes.post(
                        "/projects/{project}/sources/suggestions",
                        RequiredAccess.MODEL,
                        "Dimensions and measures, or joins, as init would choose them from these columns' statistics.")
                .reads(Design.class)
                .unaudited()
                .answers(DesignSuggestions.class, call -> {
                    Design design = call.body(Design.class);
                    return DesignSuggestions.of(design.tables(), design.next());
                });
    }

    private UploadedFiles.Upload upload(ApiCall call) throws IOException {
        long limit = server.limits().uploadBytes();
        try {
            return server.modelService().uploads(call.project()).put(call.path("name"), call.flag("replace"), out -> {
                RequestBodies.copy(call.request(), limit, out);
                // The caller's rights may have gone while it arrived.
                server.authenticator().require(call.caller(), call.project(), Role.MODEL);
            });
        } catch (AshlarException e) {
            if (e.code() == AshlarException.Code.IO) {
                RequestBodies.discard(call.request(), limit);
            }
            throw e;
        }
    }

    private void delete(ApiCall call) throws IOException {
        UploadedFiles uploads = server.modelService().uploads(call.project());
        String path = uploads.file(call.path("name")).toString();
        for (ModelState model : server.store().catalog(call.project()).current().models()) {
            if (Stream.of(model.live(), ModelService.latest(model))
                    .flatMap(version -> version.star().tables().stream())
                    .anyMatch(table -> table.source().location().equals(path))) {
                throw RequestErrors.conflict("The model '" + model.name() + "' reads this file.");
            }
        }
        uploads.delete(call.path("name"));
    }

    private Source source(ApiCall call, Map<String, String> written, Optional<String> model) {
        return noted(call, server.modelService().admit(call.project(), parse(written), model));
    }

    private static Source parse(Map<String, String> written) {
        String kind = Source.KINDS.stream()
                .filter(written::containsKey)
                .findFirst()
                .orElseThrow(() -> RequestErrors.bad("A 'source' has one of the keys " + Source.KINDS + "."));
        Map<String, String> options = new LinkedHashMap<>(written);
        return new Source(kind, Objects.requireNonNull(options.remove(kind)), options);
    }

    private static Source noted(ApiCall call, Source source) {
        call.note(source.kind() + " " + SourceAllowList.withoutSecrets(source.location()));
        return source;
    }

    private SourceTable table(ApiCall call, Source source) {
        String location = Strings.CS.removeStart(
                source.location(), server.modelService().uploads(call.project()).folder() + "/");
        Map<String, String> written = new LinkedHashMap<>(Map.of(source.kind(), location));
        written.putAll(source.options());
        return new SourceTable(
                source.options().getOrDefault("table", location.substring(location.lastIndexOf('/') + 1)), written);
    }
}
