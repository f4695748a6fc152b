package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidMatcher;
import io.ashlar.engine.cuboid.PreparedScan;
import io.ashlar.engine.cuboid.SegmentColumnIndex;
import io.ashlar.engine.cuboid.TableSegments;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.control.ScanRecord;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.scan.SourceScan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends a scan that no cuboid fits to the model's source. The user's row filters are part of the scan's own filter, so
 * they go with it.
 */
record SourcePushDown(ModelState model, List<Segment> reached, QueryContext context) {

    /** Empty unless the model asks for it, and some segment that the scan reaches has no cuboid for it. */
    static Optional<SourcePushDown> of(TableSegments rows, PreparedScan.Variant variant, QueryContext context) {
        Star star = rows.star;
        if (star == null
                || !star.settings().pushDown()
                || star.settings().stream() != null
                || variant.strategies().stream()
                        .anyMatch(strategy -> CuboidChooser.choose(strategy.matcher(), rows.segments, context)
                                        .unserved()
                                == null)) {
            return Optional.empty();
        }
        CuboidMatcher matcher = variant.plain().matcher();
        rows.requireBuilt(matcher.conjuncts, context);
        List<Segment> reached = new ArrayList<>();
        for (SegmentColumnIndex segment : rows.segments) {
            SegmentRead.Choice choice = CuboidChooser.choose(matcher, List.of(segment), context);
            if (choice.unserved() != null || !choice.reads().isEmpty()) {
                reached.add(segment.segment);
            }
        }
        return Optional.of(
                new SourcePushDown(context.project().model(star.name()).orElseThrow(), reached, context));
    }

    static Optional<SourcePushDown> of(Plan.Select select, QueryContext context) {
        TableSegments rows = TableSegments.of(select.rows(), context);
        return rows.star == null || !rows.star.settings().pushDown()
                ? Optional.empty()
                : of(rows, PreparedScan.of(select, rows, context), context);
    }

    Batch rollup(Plan.Rollup rollup) {
        List<AggregateCall> calls =
                rollup.calls().stream().map(call -> call.map(context::bind)).toList();
        List<Measure> measures = calls.stream()
                .flatMap(call -> call.measures().stream())
                .distinct()
                .toList();
        SourceScan scan = scan(rollup.filter(), rollup.keys(), measures);
        return AggregateStates.finish(decode(run(scan), scan), rollup.keys().size(), calls, measures);
    }

    Cursor<Batch> select(Plan.Select select) {
        SourceScan scan = scan(select.filter(), select.columns(), null);
        SourceScan.Result result = run(scan);
        // A LIMIT may be satisfied before the rows that were left out are missed.
        return Cursor.concat(List.of(true, false), first -> {
            if (!first && result.more()) {
                throw SourceScan.tooManyRows();
            }
            return Cursor.of(first ? List.of(decode(result, scan)) : List.of());
        });
    }

    long rows() {
        return reached.stream().mapToLong(Segment::rows).sum();
    }

    String describe() {
        return "SourceScan(table=%s, source=%s)"
                .formatted(
                        model.star().fact().name(), model.star().fact().source().kind());
    }

    private SourceScan scan(Expr filter, List<Expr> columns, @Nullable List<Measure> measures) {
        Star star = model.star();
        SourceScan scan = new SourceScan(
                context.store().store().location(),
                star,
                star.tables().stream()
                        .skip(1)
                        .flatMap(table -> context.project().lookup(table.name()).stream())
                        .toList(),
                reached.stream()
                        .map(segment -> new SourceScan.Built(segment.range(), segment.rows()))
                        .toList(),
                model.history().files(),
                Evaluator.fold(context.bind(filter)),
                columns.stream().map(context::bind).toList(),
                measures);
        for (Join.Frozen frozen :
                star.joins().stream().flatMap(join -> join.frozen().stream()).toList()) {
            if (scan.references().contains(frozen.column())) {
                throw refusal("its source does not have the frozen column " + frozen.column()
                        + ". Add a cuboid for the query.");
            }
        }
        return scan;
    }

    private SourceScan.Result run(SourceScan scan) {
        long rows = rows();
        context.control()
                .note(() -> List.of(new ScanRecord(
                        ScanRecord.Kind.SOURCE, model.star().fact().name().toString(), null, List.of(), rows)));
        context.control().admit(rows);
        return context.pushDown().run(scan, context.control());
    }

    private static Batch decode(SourceScan.Result result, SourceScan scan) {
        return BlockCodec.decode(ByteBuffer.wrap(result.rows()), scan.types());
    }

    private AshlarException refusal(String why) {
        return new AshlarException(
                AshlarException.Code.NO_CUBOID,
                "No cuboid of '%s' fits this query, and %s".formatted(model.name(), why));
    }
}
