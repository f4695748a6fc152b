package io.ashlar.server.access;

import io.ashlar.server.base.RequestErrors;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.Project;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The projects that a server offers. */
public final class ProjectRegistry {

    private final AccessDocument document;
    private final StoreHandle store;

    ProjectRegistry(AccessDocument document, StoreHandle store) {
        this.document = document;
        this.store = store;
    }

    /** Those made here, those in which the command line has put models, and the default one. */
    public Set<String> all() {
        Set<String> names = new TreeSet<>(document.get().projects().keySet());
        names.add(Project.DEFAULT);
        Catalog.projects(store.store()).stream()
                .filter(name -> !store.catalog(name).current().models().isEmpty())
                .forEach(names::add);
        return names;
    }

    public boolean exists(String name) {
        if (name.equals(Project.DEFAULT) || document.get().projects().containsKey(name)) {
            return true;
        }
        // Listing the store is slow, so a project that is found there is noted, and stays when its last model goes.
        boolean found = all().contains(name);
        if (found) {
            document.edit(state -> state.projects().putIfAbsent(name, Map.of()));
        }
        return found;
    }

    public void create(String name) {
        AccessNames.requireName(name);
        if (all().stream().anyMatch(name::equalsIgnoreCase)) {
            throw RequestErrors.conflict("There is already a project '" + name + "'.");
        }
        document.edit(state -> state.projects().putIfAbsent(name, Map.of()));
    }

    /** Forgets its grants. */
    public void delete(String name) {
        document.edit(state -> state.projects().remove(name));
    }
}
