package io.ashlar.server.access;

import io.ashlar.manager.access.Grant;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.storage.StoreHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Each project's grants, and the rights that they add up to. */
public final class GrantRegistry {

    private final AccessDocument document;
    private final ProjectRegistry projects;
    private final StoreHandle store;

    GrantRegistry(AccessDocument document, ProjectRegistry projects, StoreHandle store) {
        this.store = store;
        this.document = document;
        this.projects = projects;
    }

    /** By the user's or group's name. */
    public Map<String, Grant> of(String project, Holder holder) {
        String prefix = holder.key("");
        Map<String, Grant> byName = new TreeMap<>();
        grants(project).forEach((key, grant) -> {
            if (key.startsWith(prefix)) {
                byName.put(
                        key.substring(prefix.length()),
                        grant.listingNewColumns(store.catalog(project).current()));
            }
        });
        return byName;
    }

    private Map<String, Grant> grants(String project) {
        return document.get().projects().getOrDefault(project, Map.of());
    }

    public void put(String project, Holder holder, String name, Grant grant) {
        Grant stored = grant.knowing(store.catalog(project).current());
        document.edit(state -> state.projects()
                .computeIfAbsent(project, unused -> new TreeMap<>())
                .put(holder.key(name), stored));
    }

    public void withdraw(String project, Holder holder, String name) {
        document.edit(state -> {
            if (state.projects().getOrDefault(project, new TreeMap<>()).remove(holder.key(name)) == null) {
                throw RequestErrors.notFound("grant to", name);
            }
        });
    }

    /** The first of a user's groups whose grant has rules. */
    Optional<String> groupWithRules(Identity who, String project) {
        Map<String, Grant> grants = grants(project);
        return who.groups().stream()
                .sorted()
                .filter(group ->
                        Stream.ofNullable(grants.get(Holder.GROUP.key(group))).anyMatch(Grant::hasRules))
                .findFirst();
    }

    /** A grant to the user decides the role, and lifts no rule of the user's groups. */
    public Optional<Rights> rights(Identity who, String project) {
        if (who.admin()) {
            return projects.exists(project) ? Optional.of(Rights.ALL) : Optional.empty();
        }
        Map<String, Grant> grants = grants(project);
        Grant own = grants.get(Holder.USER.key(who.name()));
        List<Grant> applicable = Stream.concat(
                        Stream.ofNullable(own),
                        who.groups().stream()
                                .sorted()
                                .flatMap(group -> Stream.ofNullable(grants.get(Holder.GROUP.key(group))))
                                .filter(grant -> own == null || grant.hasRules()))
                .toList();
        return applicable.isEmpty() ? Optional.empty() : Optional.of(Rights.of(applicable));
    }
}
