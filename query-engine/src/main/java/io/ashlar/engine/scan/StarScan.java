package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.AggregationStrategy;
import io.ashlar.engine.cuboid.CuboidMatcher;
import io.ashlar.engine.cuboid.CuboidMissExplainer;
import io.ashlar.engine.cuboid.DemandExtractor;
import io.ashlar.engine.cuboid.PooledSegments;
import io.ashlar.engine.cuboid.PreparedScan;
import io.ashlar.engine.cuboid.SegmentColumnIndex;
import io.ashlar.engine.cuboid.TableSegments;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.schema.star.ModelSettings;
import io.ashlar.schema.star.Star;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** A read of stored rows, with the cuboid that it is to read in each segment. */
public final class StarScan {
    final TableSegments rows;
    final AggregationStrategy strategy;
    final SegmentRead.Choice choice;

    private StarScan(TableSegments rows, AggregationStrategy strategy, SegmentRead.Choice choice) {
        this.rows = rows;
        this.strategy = strategy;
        this.choice = choice;
    }

    static StarScan choose(TableSegments rows, PreparedScan.Variant variant, QueryContext context) {
        return choose(rows, variant, context, CuboidMatcher::pools);
    }

    /** The first strategy that serves every segment with rows to give. */
    private static StarScan choose(
            TableSegments rows,
            PreparedScan.Variant variant,
            QueryContext context,
            BiFunction<CuboidMatcher, List<SegmentColumnIndex>, List<PooledSegments>> pooling) {
        rows.requireBuilt(variant.plain().matcher().conjuncts, context);
        LiveEventScans.requireCubeFits(rows, variant);
        List<SegmentColumnIndex> unserved = new ArrayList<>();
        for (AggregationStrategy strategy : variant.strategies()) {
            SegmentRead.Choice choice =
                    CuboidChooser.among(strategy.matcher(), pooling.apply(strategy.matcher(), rows.segments), context);
            SegmentColumnIndex segment = choice.unserved();
            if (segment == null) {
                return new StarScan(rows, strategy, choice);
            }
            unserved.add(segment);
        }
        throw CuboidMissExplainer.refusal(rows, variant, unserved);
    }

    /** A {@code CuboidScan}, {@code RawScan} or {@code LookupScan} line for each way in which the rows would be read. */
    public static List<String> explain(Plan scan, QueryContext context) {
        TableSegments rows = TableSegments.of(
                scan instanceof Plan.Rollup rollup ? rollup.rows() : ((Plan.Select) scan).rows(), context);
        PreparedScan.Variant variant = PreparedScan.of(scan, rows, context);
        Optional<SourcePushDown> pushed = SourcePushDown.of(rows, variant, context);
        if (pushed.isPresent()) {
            return List.of(pushed.get().describe());
        }
        List<String> lines = new ArrayList<>(new ScanExplainer(rows, variant, context)
                .of(choose(rows, variant, context, PooledSegments::apart).choice));
        ModelSettings.Stream stream = rows.star == null ? null : rows.star.settings().stream();
        if (stream != null) {
            lines.add("StreamScan(topic=" + stream.topic() + ")");
        }
        return lines;
    }

    /** What a rollup needs of a cube's cuboids; empty if no cuboid of that cube could answer it. */
    public static Optional<CuboidDemand> demand(Plan.Rollup rollup, Star star, Cube cube) {
        if (!(rollup.rows() instanceof Plan.Facts)) {
            return Optional.empty();
        }
        return DemandExtractor.of(
                star,
                cube,
                Exprs.conjuncts(ExprCanonicalizer.of(rollup.filter())),
                rollup.keys().stream().map(ExprCanonicalizer::of).toList(),
                rollup.calls().stream()
                        .map(call -> call.map(ExprCanonicalizer::of))
                        .toList());
    }

    StarScan narrowed(List<KeyFilter> filters, QueryContext context) {
        return new StarScan(rows, strategy, choice.narrowed(filters, context));
    }

    /** Tells the query's control what is about to be read, of which so many rows count against its cap. */
    void begin(long countedRows, QueryContext context) {
        context.control().note(() -> ScanExplainer.notes(rows, choice));
        context.control().admit(countedRows);
    }
}
