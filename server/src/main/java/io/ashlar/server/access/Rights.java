package io.ashlar.server.access;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.planner.tables.AccessPolicy;
import java.util.Comparator;
import java.util.List;

/** What a caller may do and read in one project. */
public record Rights(Role role, AccessPolicy policy) {
    static final Rights ALL = new Rights(Role.ADMIN, AccessPolicy.OPEN);

    /** Some grants together: the highest role, unless any has rules, which then all hold. */
    public static Rights of(List<Grant> grants) {
        AccessPolicy policy = Grant.policy(grants);
        Role highest =
                grants.stream().map(Grant::role).max(Comparator.naturalOrder()).orElseThrow();
        return new Rights(policy.equals(AccessPolicy.OPEN) ? highest : Role.QUERY, policy);
    }

    public boolean restricted() {
        return !policy.equals(AccessPolicy.OPEN);
    }
}
