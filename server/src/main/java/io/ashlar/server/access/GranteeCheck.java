package io.ashlar.server.access;

import io.ashlar.manager.access.Role;
import io.ashlar.server.base.RequestErrors;
import java.util.List;

/** Refuses a grant that could never apply to those whom it names. A group may get its grant before its members. */
public final class GranteeCheck {
    private GranteeCheck() {}

    public static void check(
            Authenticator authenticator,
            AccessRegistry accounts,
            String project,
            Holder holder,
            String name,
            Role role) {
        Identity user = holder == Holder.USER
                ? authenticator.find(name).orElseThrow(() -> RequestErrors.notFound("user", name))
                : null;
        boolean onlyAdmins =
                user != null ? user.admin() : holdsOnlyAdmins(authenticator, accounts, AccessNames.groupName(name));
        if (onlyAdmins) {
            throw RequestErrors.bad(
                    "The grant would have no effect: '%s' %s of the server, who %s every role and no rules."
                            .formatted(
                                    name,
                                    holder == Holder.USER ? "is an administrator" : "holds only administrators",
                                    holder == Holder.USER ? "has" : "have"));
        }
        if (user != null && role != Role.QUERY) {
            accounts.grants().groupWithRules(user, project).ifPresent(group -> {
                throw RequestErrors.bad(
                        "The role '%s' would have no effect: '%s' is in the group '%s', whose rules allow only the role 'query'. Take the user out of the group first."
                                .formatted(role, name, group));
            });
        }
    }

    private static boolean holdsOnlyAdmins(Authenticator authenticator, AccessRegistry accounts, String group) {
        List<UserRegistry.User> members = accounts.users().all().values().stream()
                .filter(user -> user.groups().contains(group))
                .toList();
        return members.stream().allMatch(UserRegistry.User::admin)
                && authenticator
                        .directory()
                        .map(directory -> directory.isAdminGroup(group))
                        .orElse(!members.isEmpty());
    }
}
