package io.ashlar.server.kylin;

import io.ashlar.manager.access.Role;
import io.ashlar.schema.star.Cube;
import io.ashlar.server.access.Identity;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.models.ModelService;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import java.util.List;
import java.util.stream.Stream;

/** The projects and cubes that one call's caller may use. Kylin's cube names are global, so a cube is looked for in all the caller's projects. */
record KylinCallContext(ServerContext server, ApiCall call) {
    /** A cube as it was last applied. */
    record Found(Project project, ModelState model, Cube cube) {
        List<String> siblings() {
            return Stream.of(model.live(), ModelService.latest(model))
                    .flatMap(version -> version.star().cubes().stream())
                    .map(Cube::name)
                    .filter(name -> !name.equalsIgnoreCase(cube.name()))
                    .distinct()
                    .toList();
        }
    }

    List<String> projects() {
        Identity who = server.authenticator().identify(call.caller());
        return server.accounts().projects().all().stream()
                .filter(name -> server.accounts().grants().rights(who, name).isPresent())
                .toList();
    }

    /** Kylin matches a project's name in any letter case. */
    String named(String given) {
        // Listing the projects reads the store, which a query should not wait for.
        return server.accounts()
                        .grants()
                        .rights(server.authenticator().identify(call.caller()), given)
                        .isPresent()
                ? given
                : projects().stream()
                        .filter(given::equalsIgnoreCase)
                        .findFirst()
                        .orElse(given);
    }

    /** Models describe what rules would hide, so the caller must have none. */
    Project whole(String project, Role role) {
        if (server.authenticator().require(call.caller(), project, role).restricted()) {
            throw RequestErrors.forbidden(
                    "This describes whole models, and your access to the project is limited by rules.");
        }
        return server.store().catalog(project).current();
    }

    /** The one that {@code projectName} names, or else all in which the caller has a role and no rules. */
    List<Project> listed(Role role) {
        return call.parameter("projectName")
                .filter(name -> !name.isEmpty())
                .map(name -> List.of(whole(named(name), role)))
                .orElseGet(() -> all(role));
    }

    static Stream<Found> cubes(List<Project> projects) {
        return projects.stream()
                .flatMap(project -> project.models().stream()
                        .flatMap(model -> ModelService.latest(model).star().cubes().stream()
                                .map(cube -> new Found(project, model, cube))));
    }

    /** The one that the path names. */
    Found cube(Role role) {
        String name = call.path("cube");
        List<Found> found = cubes(all(Role.QUERY))
                .filter(one -> one.cube().name().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            throw RequestErrors.notFound("cube", name);
        }
        if (found.size() > 1) {
            throw RequestErrors.conflict(
                    "The projects %s each have a cube '%s', and this API cannot say which. Rename one, or use /api/v1."
                            .formatted(
                                    found.stream()
                                            .map(one -> one.project().name())
                                            .toList(),
                                    name));
        }
        call.note("in " + whole(found.get(0).project().name(), role).name());
        return found.get(0);
    }

    /** The part of a list that {@code offset} and {@code limit} ask for. */
    <T> List<T> page(Stream<T> all) {
        int limit = call.number("limit", 0, Integer.MAX_VALUE);
        return all.skip(call.number("offset", 0, Integer.MAX_VALUE))
                .limit(limit == 0 ? Long.MAX_VALUE : limit)
                .toList();
    }

    private List<Project> all(Role role) {
        Identity who = server.authenticator().identify(call.caller());
        return server.accounts().projects().all().stream()
                .filter(name -> server.accounts()
                        .grants()
                        .rights(who, name)
                        .filter(rights -> !rights.restricted() && rights.role().includes(role))
                        .isPresent())
                .map(name -> server.store().catalog(name).current())
                .toList();
    }
}
