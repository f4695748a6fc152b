package io.ashlar.manager;

import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.UUID;

/** Copies of manifests that differ in one thing. */
final class Manifests {
    private Manifests() {}

    static Segment withRange(Segment segment, PartitionRange range) {
        return copy(segment, UUID.randomUUID().toString().replace("-", ""), range, segment.sourcePrint());
    }

    static Segment withProvenance(Segment segment, Provenance provenance) {
        String print = provenance.print();
        return print.equals(segment.sourcePrint()) ? segment : withPrint(withRange(segment, segment.range()), print);
    }

    /** For a manifest that is not yet in the catalog, so it keeps its id. */
    static Segment withPrint(Segment segment, String sourcePrint) {
        return copy(segment, segment.id(), segment.range(), sourcePrint);
    }

    private static Segment copy(Segment segment, String id, PartitionRange range, String sourcePrint) {
        return new Segment(
                id,
                range,
                segment.rows(),
                segment.columns(),
                segment.raw(),
                segment.cuboids(),
                segment.lookupPrints(),
                sourcePrint,
                segment.built());
    }
}
