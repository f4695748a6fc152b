package io.ashlar.manager;

import io.ashlar.schema.model.Model;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.History;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.ModelVersion;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A model on its way into the catalog.
 *
 * @param described as in {@link History}; so is {@code learned}
 */
record Draft(
        ModelVersion version, Map<String, String> described, Map<String, List<Demand>> learned, List<String> warnings) {
    /** The model as last applied. */
    static Draft of(ModelState state) {
        return of(state, Objects.requireNonNullElse(state.pending(), state.live()));
    }

    static Draft of(ModelState state, ModelVersion version) {
        return new Draft(version, state.history().described(), state.history().learned(), List.of());
    }

    Star star() {
        return version.star();
    }

    Model model() {
        return ModelReader.read(star().name(), version.text());
    }

    History history(List<SourceFile> files, List<PartitionRange> dropped) {
        return new History(described, files, dropped, learned);
    }
}
