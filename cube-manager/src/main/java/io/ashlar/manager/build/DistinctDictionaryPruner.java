package io.ashlar.manager.build;

import io.ashlar.manager.project.Projects;
import io.ashlar.manager.segments.SegmentDrop;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.Lease;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.distinct.DistinctRunMerger;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Takes the values that no row holds any more out of a model's distinct-count dictionaries, which builds only add to. */
public record DistinctDictionaryPruner(StoreHandle handle, Catalog catalog) {
    /** A model with a lost manifest is left as it is, since nobody knows which ids that holds. */
    @SuppressWarnings("try")
    public void run(String name) {
        try (Lease lease = catalog.lease()) {
            Project base = catalog.current();
            ModelState model = base.model(name).orElse(null);
            if (model == null || SegmentDrop.isDamaged(base, model)) {
                return;
            }
            List<DistinctDictionary> pruned = model.distinctDictionaries().stream()
                    .map(dictionary -> DistinctRunMerger.retain(handle, dictionary, ids(model, dictionary.args())))
                    .toList();
            if (!pruned.equals(model.distinctDictionaries())) {
                catalog.commit(latest -> {
                    if (!latest.model(name).equals(Optional.of(model))) {
                        throw Projects.conflict(name);
                    }
                    return Projects.with(
                            latest,
                            List.of(UndoLog.irreversible(model.withSegments(model.segments(), pruned))),
                            List.of());
                });
            }
        }
    }

    /** Any one cuboid that has a measure has all its segment's ids, so only the smallest is read. */
    private BitSet ids(ModelState model, List<Expr> args) {
        BitSet ids = new BitSet();
        for (Segment segment : model.segments()) {
            for (int i = 0; i < segment.columns().size(); i++) {
                int column = i;
                if (segment.columns().get(column) instanceof StoredColumn.State state
                        && state.measure().kind() == Measure.Kind.DISTINCT
                        && state.measure().args().equals(args)) {
                    segment.cuboids().stream()
                            .filter(cuboid -> cuboid.columns().contains(column))
                            .min(Comparator.comparingLong(Cuboid::rows))
                            .ifPresent(cuboid -> read(cuboid, cuboid.columns().indexOf(column), ids));
                }
            }
        }
        return ids;
    }

    private void read(Cuboid cuboid, int position, BitSet ids) {
        ScanSelection all = new ScanSelection(
                List.of(), List.of(new ScanInput.Stored(position, SqlType.OBJECT)), Expr.Literal.TRUE);
        CuboidScan.of(handle, cuboid, List.of())
                .readSome(all, List.of(new Expr.Input(0, SqlType.OBJECT)), QueryControl.unlimited(), unused -> {})
                .drain(rows -> IntStream.range(0, rows.size())
                        .mapToObj(rows.column(0)::get)
                        .filter(Objects::nonNull)
                        .forEach(state -> AggregateStates.forEachId(state, ids::set)));
    }
}
