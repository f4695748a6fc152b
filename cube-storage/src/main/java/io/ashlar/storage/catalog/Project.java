package io.ashlar.storage.catalog;

import io.ashlar.schema.star.TableName;
import java.util.List;
import java.util.Optional;

/**
 * One version of a project's catalog. A query reads one from start to end.
 *
 * @param version rises with each commit; 0 before the first
 */
public record Project(String name, long version, List<ModelState> models, List<Lookup> lookups) {
    public static final String DEFAULT = "default";

    public Optional<ModelState> model(String modelName) {
        return models.stream()
                .filter(model -> model.name().equalsIgnoreCase(modelName))
                .findFirst();
    }

    public Optional<Lookup> lookup(TableName table) {
        return lookups.stream().filter(lookup -> lookup.table().equals(table)).findFirst();
    }
}
