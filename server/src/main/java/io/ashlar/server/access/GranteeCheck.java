package io.ashlar.server.access;

import io.ashlar.server.base.RequestErrors;
import java.util.List;

/** Refuses a grant that could never apply to those whom it names. A group may get its grant before its members. */
public final class GranteeCheck {
    private GranteeCheck() {}

    public static void check(Authenticator authenticator, AccessRegistry accounts, Holder holder, String name) {
        boolean onlyAdmins = holder == Holder.USER
                ? authenticator.isAdmin(name).orElseThrow(() -> RequestErrors.notFound("user", name))
                : holdsOnlyAdmins(authenticator, accounts, AccessNames.groupName(name));
        if (onlyAdmins) {
            throw RequestErrors.bad(
                    "The grant would have no effect: '%s' %s of the server, who %s every role and no rules."
                            .formatted(
                                    name,
                                    holder == Holder.USER ? "is an administrator" : "holds only administrators",
                                    holder == Holder.USER ? "has" : "have"));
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
