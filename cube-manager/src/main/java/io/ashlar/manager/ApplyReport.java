package io.ashlar.manager;

import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import java.util.List;

/**
 * What the next build of an applied model must do.
 *
 * @param recube ranges whose new cuboids can come from their stored rows
 * @param read ranges that must be read from the source again
 * @param reason why; empty when there is nothing to rebuild
 */
public record ApplyReport(
        ModelState model,
        List<PartitionRange> recube,
        List<PartitionRange> read,
        String reason,
        List<String> warnings) {
    public List<String> lines() {
        String applied = "Applied the model '" + model.name() + "'. ";
        String build = "ashlar build " + model.name();
        if (model.segments().isEmpty()) {
            return List.of(applied + "It has no rows until you run: " + build);
        }
        if (recube.isEmpty() && read.isEmpty()) {
            return List.of(applied + "Nothing must be rebuilt.");
        }
        return List.of(
                applied + "It needs a rebuild, because " + reason + ".",
                read.isEmpty()
                        ? "New cuboids come from the stored rows, without the source: " + Ranges.text(recube) + "."
                        : "To be read from the source again: " + Ranges.text(read) + ".",
                "The old model answers until you run: " + build);
    }
}
