package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.AggregationStrategy;
import io.ashlar.engine.cuboid.CuboidMatcher;
import io.ashlar.engine.cuboid.CuboidMissExplainer;
import io.ashlar.engine.cuboid.HypotheticalSegments;
import io.ashlar.engine.cuboid.MeasureStateSlot;
import io.ashlar.engine.cuboid.PreparedScan;
import io.ashlar.engine.cuboid.ResolvedJoins;
import io.ashlar.engine.cuboid.TableSegments;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.plan.LiveEventSource;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Both ends of a scan of live events: how a query asks, and how a receiver answers from its fragments. */
public final class LiveEventScans {
    private LiveEventScans() {}

    /** Null unless these are the facts of a streamed model. */
    static LiveEventSource.@Nullable Reader reader(TableSegments rows, QueryContext context) {
        Star star = rows.star;
        if (star == null || star.settings().stream() == null) {
            return null;
        }
        LiveEventSource live = context.store()
                .attached(LiveEventSource.class)
                .orElseThrow(() -> new AshlarException(
                        AshlarException.Code.UNREACHABLE,
                        "Model '%s' has a stream, whose newest events only a server has. Run `ashlar serve`, and connect to jdbc:ashlar:http://HOST:7070."
                                .formatted(star.name())));
        return context.live()
                .computeIfAbsent(
                        star.name(),
                        name -> live.begin(context.project().model(name).orElseThrow(), context));
    }

    /** A matcher's filter and columns, for this execution. */
    static LiveEventSource.Scan scan(CuboidMatcher matcher, @Nullable List<Measure> measures, QueryContext context) {
        return new LiveEventSource.Scan(
                matcher.conjuncts.stream().map(context::bind).toList(),
                matcher.columns.stream().map(context::bind).toList(),
                measures);
    }

    /** Receivers have every event, but a query that the cubes will refuse must not work until the first is cubed. */
    static void requireCubeFits(TableSegments rows, PreparedScan.Variant variant) {
        Star star = rows.star;
        if (star == null || star.rawRows() || star.settings().stream() == null) {
            return;
        }
        CuboidMatcher plain = variant.plain().matcher();
        for (Cube cube : plain.aggregates() ? star.cubes() : List.<Cube>of()) {
            for (AggregationStrategy strategy : AggregationStrategy.all(
                    plain.conjuncts,
                    plain.columns,
                    variant.plain().calls(),
                    HypotheticalSegments.storedExpressions(star, cube))) {
                if (strategy.matcher().idealMatch(HypotheticalSegments.of(star, cube)) != null) {
                    return;
                }
            }
        }
        throw CuboidMissExplainer.refusal(
                rows, variant, List.of(HypotheticalSegments.of(List.of(), ResolvedJoins.NONE)));
    }

    /** Answers from segments whose raw rows hold all of the star's facts. The context supplies the lookups. */
    public static Cursor<Batch> answer(
            LiveEventSource.Scan scan, Star star, List<Segment> segments, QueryContext context) {
        ResolvedJoins joins = ResolvedJoins.of(star, context.project()::lookup);
        List<Measure> measures = scan.measures();
        CuboidMatcher matcher = new CuboidMatcher(
                scan.conjuncts().stream().map(ExprCanonicalizer::of).toList(),
                scan.columns(),
                Stream.ofNullable(measures)
                        .flatMap(List::stream)
                        .map(measure -> new MeasureStateSlot(measure, MeasureStateSlot.Members.VALUES))
                        .toList(),
                measures != null);
        SegmentRead.Choice choice = CuboidChooser.choose(
                matcher,
                segments.stream()
                        .map(segment -> TableSegments.layout(segment, joins, context.store()))
                        .toList(),
                context);
        if (choice.unserved() != null) {
            throw new AshlarException(
                    AshlarException.Code.NOT_BUILT,
                    "The events of '%s' lack a column that the query reads. Run `ashlar build %s`."
                            .formatted(star.name(), star.name()));
        }
        if (measures == null) {
            return SelectScan.readSome(choice, context);
        }
        context.control().admit(choice.rows());
        return Cursor.of(List.of(
                new MultiSegmentRollup(new AggregationStrategy(matcher, List.of(), List.of()), choice, false, context)
                        .partial()));
    }
}
