package io.ashlar.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.access.AccessRuleCheck;
import io.ashlar.server.access.GranteeCheck;
import io.ashlar.server.access.Holder;
import io.ashlar.server.access.Identity;
import io.ashlar.server.base.ApiJson;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.storage.metadata.Project;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Projects, and who may do what in them. */
record ProjectRoutes(ServerContext server) {
    /** @param restricted whether rules hide some of it from the caller */
    record ProjectInfo(String name, Role role, boolean restricted) {}

    record NewProject(String name) {}

    record Grants(Map<String, Grant> users, Map<String, Grant> groups) {}

    void add(Routes routes) {
        routes.get("/projects", RequiredAccess.LOGIN, "The projects in which the caller has a role.")
                .lists(ProjectInfo.class, call -> open(server.authenticator().identify(call.caller())));
        routes.post("/projects", RequiredAccess.SERVER_ADMIN, "Makes an empty project.")
                .reads(NewProject.class)
                .status(201)
                .answers(ProjectInfo.class, call -> {
                    String name = call.body(NewProject.class).name();
                    call.note(name);
                    server.accounts().projects().create(name);
                    return new ProjectInfo(name, Role.ADMIN, false);
                });
        routes.delete(
                        "/projects/{project}",
                        RequiredAccess.SERVER_ADMIN,
                        "Removes a project that has no models or files, with its grants, jobs, history and saved queries.")
                .does(this::delete);
        routes.get("/projects/{project}/grants", RequiredAccess.ADMIN, "Who has which role and rules.")
                .answers(
                        Grants.class,
                        call -> new Grants(
                                server.accounts().grants().of(call.project(), Holder.USER),
                                server.accounts().grants().of(call.project(), Holder.GROUP)));
        for (Holder holder : Holder.values()) {
            String kind = holder.name().toLowerCase(Locale.ROOT);
            String path = "/projects/{project}/grants/" + kind + "s/{name}";
            routes.put(path, RequiredAccess.ADMIN, "Gives a " + kind + " a role and rules, in place of any before.")
                    .reads(Grant.class)
                    .does(call -> grant(call, holder));
            routes.delete(path, RequiredAccess.ADMIN, "Takes away a " + kind + "'s role.")
                    .does(call -> server.accounts().grants().withdraw(call.project(), holder, call.path("name")));
        }
    }

    List<ProjectInfo> open(Identity who) {
        return server.accounts().projects().all().stream()
                .flatMap(name -> server
                        .accounts()
                        .grants()
                        .rights(who, name)
                        .map(rights -> new ProjectInfo(name, rights.role(), rights.restricted()))
                        .stream())
                .toList();
    }

    private void delete(ApiCall call) throws IOException {
        String project = call.project();
        server.authenticator().require(call.caller(), project, Role.ADMIN);
        if (project.equals(Project.DEFAULT)) {
            throw RequestErrors.bad("The project 'default' is always there.");
        }
        if (!server.store().catalog(project).current().models().isEmpty()
                || !server.modelService().uploads(project).list().isEmpty()) {
            throw RequestErrors.conflict("The project '" + project + "' still has models or files. Drop them first.");
        }
        server.jobs().forget(project);
        server.queries().forgetHistory(project);
        new SavedQueryRoutes(server).forget(project, owner -> true);
        server.accounts().projects().delete(project);
    }

    private void grant(ApiCall call, Holder holder) throws IOException {
        Grant grant = call.body(Grant.class);
        String name = call.path("name");
        call.note(new String(ApiJson.write(grant), UTF_8));
        GranteeCheck.check(server.authenticator(), server.accounts(), call.project(), holder, name, grant.role());
        AccessRuleCheck.check(grant, server.store().catalog(call.project()).current());
        server.accounts().grants().put(call.project(), holder, name, grant);
    }
}
