package io.ashlar.server.api;

import io.ashlar.server.access.AccessNames;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.PasswordVerifier;
import io.ashlar.server.access.UserRegistry;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server's own accounts. */
record UserRoutes(ServerContext server) {
    record UserInfo(String name, boolean admin, boolean disabled, List<String> groups) {}

    record NewUser(String name, String password, boolean admin, List<String> groups) {}

    /** What is left out stays as it is. */
    record UserChange(
            @Nullable String password,
            @Nullable Boolean admin,
            @Nullable Boolean disabled,
            @Nullable Set<String> groups) {}

    void add(Routes routes) {
        AccessRegistry accounts = server.accounts();
        routes.get("/users", RequiredAccess.SERVER_ADMIN, "The users who have an account here.")
                .lists(
                        UserInfo.class,
                        call -> accounts.users().all().keySet().stream()
                                .sorted()
                                .map(this::info)
                                .toList());
        routes.post("/users", RequiredAccess.SERVER_ADMIN, "Adds a user.")
                .reads(NewUser.class)
                .status(201)
                .answers(UserInfo.class, call -> {
                    NewUser user = call.body(NewUser.class);
                    call.note(user.name() + (user.admin() ? " admin" : "") + " " + user.groups());
                    accounts.users()
                            .create(
                                    user.name(),
                                    new UserRegistry.User(
                                            PasswordVerifier.of(user.password()),
                                            user.admin(),
                                            false,
                                            groups(user.groups())));
                    return info(user.name());
                });
        routes.patch(
                        "/users/{user}",
                        RequiredAccess.SERVER_ADMIN,
                        "Changes a user. A new password, or disabling, ends their sessions and tokens.")
                .reads(UserChange.class)
                .answers(UserInfo.class, this::change);
        routes.delete(
                        "/users/{user}",
                        RequiredAccess.SERVER_ADMIN,
                        "Removes a user, with their grants, tokens and saved queries.")
                .does(call -> {
                    accounts.users().delete(call.path("user"));
                    accounts.projects()
                            .all()
                            .forEach(project -> new SavedQueryRoutes(server)
                                    .forget(project, AccessNames.canonical(call.path("user"))::equals));
                });
    }

    private UserInfo change(ApiCall call) throws IOException {
        UserChange change = call.body(UserChange.class);
        PasswordVerifier password = change.password() == null ? null : PasswordVerifier.of(change.password());
        server.accounts()
                .users()
                .change(
                        call.path("user"),
                        user -> new UserRegistry.User(
                                Objects.requireNonNullElse(password, user.password()),
                                Objects.requireNonNullElse(change.admin(), user.admin()),
                                Objects.requireNonNullElse(change.disabled(), user.disabled()),
                                change.groups() == null ? user.groups() : groups(change.groups())));
        UserInfo after = info(call.path("user"));
        call.note(after + (password == null ? "" : " new password"));
        return after;
    }

    private UserInfo info(String name) {
        UserRegistry.User user = Optional.ofNullable(
                        server.accounts().users().all().get(AccessNames.canonical(name)))
                .orElseThrow(() -> RequestErrors.notFound("user", name));
        return new UserInfo(AccessNames.canonical(name), user.admin(), user.disabled(), user.groups());
    }

    private static List<String> groups(Collection<String> names) {
        return names.stream()
                .filter(Objects::nonNull)
                .map(AccessNames::groupName)
                .distinct()
                .sorted()
                .toList();
    }
}
