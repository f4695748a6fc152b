package io.ashlar.manager;

import io.ashlar.storage.build.Blend;
import io.ashlar.storage.catalog.Segment;
import org.jspecify.annotations.Nullable;

/**
 * How a segment stands to the source as it is now.
 *
 * @param update how to take in what has changed and keep the other rows, if there is something of both
 * @param disputed whether some change cannot be told apart from rows that only the segment has
 * @param noted the segment's provenance, marked with what is found to be purged
 */
record Drift(Standing standing, @Nullable Update update, boolean disputed, Provenance noted) {
    enum Standing {
        FRESH,
        /** The source has changed, and still speaks for all of the segment. */
        STALE,
        /** Rows have left the source, and the segment is their only copy. */
        PURGED,
        /** Both: reading all of it again would bring in the changes, and lose the purged rows. */
        TORN;

        static Standing of(boolean changed, boolean purged) {
            if (purged) {
                return changed ? TORN : PURGED;
            }
            return changed ? STALE : FRESH;
        }

        boolean hasOnlyCopy() {
            return this == PURGED || this == TORN;
        }
    }

    /** A segment to make, and the provenance that it will have. */
    record Update(Blend blend, Provenance provenance) {}

    static Drift of(Segment segment, Survey source) {
        Survey comparable = source.asBuilt();
        return segment.range().values()
                ? new DatedDrift(segment, comparable).find()
                : UndatedDrift.find(segment, comparable);
    }
}
