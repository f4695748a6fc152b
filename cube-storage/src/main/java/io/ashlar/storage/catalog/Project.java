package io.ashlar.storage.catalog;

import io.ashlar.schema.star.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version of a project's catalog. A query reads one from start to end.
 *
 * @param version rises with each commit; 0 before the first
 * @param disabled what is kept and may be built, but answers no query
 */
public record Project(
        String name, long version, List<ModelState> models, List<Lookup> lookups, List<Disabled> disabled) {
    public static final String DEFAULT = "default";

    /** A model, or one cube of it. */
    public record Disabled(String model, @Nullable String cube) {
        public Disabled {
            model = model.toLowerCase(Locale.ROOT);
            cube = cube == null ? null : cube.toLowerCase(Locale.ROOT);
        }
    }

    /** With nothing disabled. */
    public Project(String name, long version, List<ModelState> models, List<Lookup> lookups) {
        this(name, version, models, lookups, List.of());
    }

    /** Whether a model may be queried or, if one is named, that cube of it. */
    public boolean isEnabled(String model, @Nullable String cube) {
        return disabled.isEmpty()
                || !(disabled.contains(new Disabled(model, null)) || disabled.contains(new Disabled(model, cube)));
    }

    public Optional<ModelState> model(String modelName) {
        return models.stream()
                .filter(model -> model.name().equalsIgnoreCase(modelName))
                .findFirst();
    }

    public Optional<Lookup> lookup(TableName table) {
        return lookups.stream().filter(lookup -> lookup.table().equals(table)).findFirst();
    }
}
