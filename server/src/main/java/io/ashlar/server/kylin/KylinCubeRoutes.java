package io.ashlar.server.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.access.Role;
import io.ashlar.manager.apply.ModelFile;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.models.ModelCloner;
import io.ashlar.server.models.ModelService;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Listing, switching, copying and dropping cubes. A model's cubes share their segments, which no call on one of them removes. */
record KylinCubeRoutes(ServerContext server) {
    void add(Routes routes) {
        routes.get("/models", RequiredAccess.LOGIN, "The models.")
                .parameter("projectName", "")
                .parameter("modelName", "")
                .parameter("limit", "")
                .parameter("offset", "")
                .lists(JsonNode.class, this::models);
        routes.get("/cubes", RequiredAccess.LOGIN, "The cubes.")
                .parameter("modelName", "")
                .parameter("projectName", "")
                .parameter("cubeName", "")
                .parameter("limit", "")
                .parameter("offset", "")
                .lists(JsonNode.class, this::cubes);
        routes.get("/cubes/{cube}", RequiredAccess.LOGIN, "A cube.").answers(JsonNode.class, this::instance);
        routes.get("/cube_desc/{cube}", RequiredAccess.LOGIN, "A cube's descriptor, in a list.")
                .lists(
                        JsonNode.class,
                        call -> List.of(KylinViews.cube(context(call).cube(Role.QUERY))));
        routes.get("/cube_desc/{cube}/desc", RequiredAccess.LOGIN, "A cube's descriptor.")
                .answers(JsonNode.class, call -> KylinViews.cube(context(call).cube(Role.QUERY)));
        routes.put("/cubes/{cube}/enable", RequiredAccess.LOGIN, "Lets a cube answer.")
                .answers(JsonNode.class, call -> enable(call, true));
        routes.put("/cubes/{cube}/disable", RequiredAccess.LOGIN, "Stops a cube's answers.")
                .answers(JsonNode.class, call -> enable(call, false));
        routes.put("/cubes/{cube}/purge", RequiredAccess.LOGIN, "Drops every segment.")
                .answers(JsonNode.class, call -> {
                    dropSegments(alone(call), PartitionRange.ALL);
                    return instance(call);
                });
        routes.delete("/cubes/{cube}/segs/{segment}", RequiredAccess.LOGIN, "Drops a segment.")
                .answers(JsonNode.class, call -> {
                    KylinCallContext.Found found = alone(call);
                    dropSegments(
                            found,
                            KylinViews.segments(found.model()).stream()
                                    .map(Segment::range)
                                    .filter(range -> KylinViews.name(range).equals(call.path("segment")))
                                    .findFirst()
                                    .orElseThrow(() -> RequestErrors.notFound("segment", call.path("segment"))));
                    return instance(call);
                });
        routes.put("/cubes/{cube}/clone", RequiredAccess.LOGIN, "Adds a copy of a cube to its model.")
                .reads(ObjectNode.class)
                .answers(JsonNode.class, this::copy);
        routes.delete("/cubes/{cube}", RequiredAccess.LOGIN, "Takes a cube out of its model.")
                .answers(JsonNode.class, this::delete);
    }

    private List<JsonNode> models(ApiCall call) {
        return context(call)
                .page(context(call).listed(Role.QUERY).stream()
                        .flatMap(project -> project.models().stream())
                        .filter(model -> isNamed(model, call))
                        .map(model ->
                                KylinViews.model(ModelService.latest(model).star())));
    }

    /** Unlike a cube's, a model's name must be whole. */
    private static boolean isNamed(ModelState model, ApiCall call) {
        return call.parameter("modelName")
                .filter(name -> !name.isEmpty())
                .map(model.name()::equalsIgnoreCase)
                .orElse(true);
    }

    /** Clients search by part of a name and take the first, so the whole name comes first. */
    private List<JsonNode> cubes(ApiCall call) {
        String wanted = KylinViews.upper(call.parameter("cubeName").orElse(""));
        return context(call)
                .page(KylinCallContext.cubes(context(call).listed(Role.QUERY))
                        .filter(found -> isNamed(found.model(), call))
                        .filter(found -> KylinViews.upper(found.cube().name()).contains(wanted))
                        .sorted(Comparator.comparing(
                                found -> !found.cube().name().equalsIgnoreCase(wanted)))
                        .map(KylinViews::instance));
    }

    private JsonNode instance(ApiCall call) {
        return KylinViews.instance(context(call).cube(Role.QUERY));
    }

    private JsonNode enable(ApiCall call, boolean enabled) {
        KylinCallContext.Found found = context(call).cube(Role.OPERATE);
        manager(found).setEnabled(found.model().name(), found.cube().name(), enabled);
        return instance(call);
    }

    private KylinCallContext.Found alone(ApiCall call) {
        KylinCallContext.Found found = context(call).cube(Role.OPERATE);
        if (!found.siblings().isEmpty()) {
            throw RequestErrors.conflict(
                    "The cube '%s' shares its segments with %s, so nothing was dropped. To drop them for all, run: ashlar segments drop %s"
                            .formatted(
                                    found.cube().name(),
                                    found.siblings(),
                                    found.model().name()));
        }
        return found;
    }

    private void dropSegments(KylinCallContext.Found found, PartitionRange range) {
        if (!found.model().segments().isEmpty()) {
            manager(found).dropSegments(found.model().name(), range.from(), range.to());
        }
    }

    private JsonNode copy(ApiCall call) throws IOException {
        KylinCallContext.Found found = context(call).cube(Role.MODEL);
        JsonNode request = call.body(ObjectNode.class);
        String project = found.project().name();
        if (!request.path("project").asText(project).equalsIgnoreCase(project)) {
            throw RequestErrors.bad("A copy of a cube stays in its model, in the project '" + project + "'.");
        }
        String name = request.path("cubeName").asText(found.cube().name() + "_clone");
        save(
                found,
                ModelCloner.withCube(
                        ModelService.latest(found.model()), found.cube().name(), name));
        return KylinCallContext.cubes(List.of(server.store().catalog(project).current()))
                .filter(one -> one.cube().name().equals(name))
                .map(KylinViews::instance)
                .findFirst()
                .orElseThrow();
    }

    private JsonNode delete(ApiCall call) {
        KylinCallContext.Found found = context(call).cube(Role.MODEL);
        save(
                found,
                ModelCloner.withoutCube(
                        ModelService.latest(found.model()), found.cube().name()));
        if (found.siblings().isEmpty()) {
            dropSegments(found, PartitionRange.ALL);
        }
        return KylinViews.object();
    }

    private void save(KylinCallContext.Found found, String text) {
        String project = found.project().name();
        ModelFile file = server.modelService()
                .admit(project, text, model -> found.model().name());
        server.modelService()
                .read(
                        project,
                        manager -> manager.apply(file, stored -> {
                            if (!stored.map(ModelService::latest)
                                    .equals(Optional.of(ModelService.latest(found.model())))) {
                                throw RequestErrors.conflict(
                                        "The model '" + found.model().name() + "' was changed meanwhile. Try again.");
                            }
                        }));
    }

    private CubeManager manager(KylinCallContext.Found found) {
        return server.modelService().manager(found.project().name());
    }

    private KylinCallContext context(ApiCall call) {
        return new KylinCallContext(server, call);
    }
}
