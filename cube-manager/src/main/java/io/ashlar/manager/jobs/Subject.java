package io.ashlar.manager.jobs;

import io.ashlar.manager.ModelFile;
import io.ashlar.manager.Projects;
import io.ashlar.schema.star.Settings;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.Variables;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.ModelVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * What a job must know of its model.
 *
 * @param variables those that the model refers to, whose values stay out of logs and notices
 * @param folder where its relative paths start
 */
record Subject(Settings settings, List<String> variables, Path folder) {
    static Subject of(StoreHandle handle, JobRequest request) {
        if (request.file() != null) {
            ModelFile file = ModelFile.read(Path.of(request.file()));
            return new Subject(file.model().settings(), Variables.namesIn(file.text()), file.folder());
        }
        return of(Projects.require(handle.catalog(request.project()).current(), request.model()));
    }

    /** As it was last applied. */
    static Subject of(ModelState model) {
        ModelVersion version = Objects.requireNonNullElse(model.pending(), model.live());
        return new Subject(version.star().settings(), Variables.namesIn(version.text()), Path.of(version.folder()));
    }
}
