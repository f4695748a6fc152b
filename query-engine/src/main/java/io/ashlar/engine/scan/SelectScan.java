package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.PreparedScan;
import io.ashlar.engine.cuboid.TableSegments;
import io.ashlar.engine.pipeline.Morsel;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.LiveEventSource;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads single stored rows, and then the live events of a stream. */
public final class SelectScan {
    /** A stage takes segments until it has so many morsels. */
    private static final int ENOUGH_MORSELS = 64;

    private SelectScan() {}

    /** For a reader that may stop early, rows count against the query's cap as they are read, and not by the estimate. */
    public static Pipeline open(Plan.Select select, ReadHints hints, QueryContext context) {
        Optional<SourcePushDown> pushed = SourcePushDown.of(select, context);
        if (pushed.isPresent()) {
            return Pipeline.serial(() -> pushed.get().select(select));
        }
        StarScan chosen = choose(select, context);
        StarScan scan =
                hints.stopsEarly() && hints.filters().isEmpty() ? chosen : chosen.narrowed(hints.filters(), context);
        scan.begin(hints.stopsEarly() ? 0 : scan.choice.rows(), context);
        LiveEventSource.Reader live = LiveEventScans.reader(scan.rows, context);
        Pipeline stored = hints.stopsEarly()
                ? Pipeline.serial(() -> readSome(scan.choice, context))
                : readAll(scan.choice, hints.top(), context);
        if (live == null) {
            return stored;
        }
        List<LiveEventSource.Scan> scans = List.of(LiveEventScans.scan(scan.strategy.matcher(), null, context));
        return Pipeline.concat(
                List.of(stored, Pipeline.serial(() -> live.read(scans).map(LiveEventSource.Answer::batch))),
                part -> part);
    }

    public static RowEstimate estimate(Plan.Select select, List<KeyFilter> filters, QueryContext context) {
        Optional<SourcePushDown> pushed = SourcePushDown.of(select, context);
        if (pushed.isPresent()) {
            return RowEstimate.of((double) pushed.get().rows());
        }
        SegmentRead.Choice choice = choose(select, context).narrowed(filters, context).choice;
        double rows = ScanEstimates.selectedRows(choice, context);
        return new RowEstimate(rows, context.hidesRows() ? rows : (double) choice.rows());
    }

    static Cursor<Batch> readSome(SegmentRead.Choice choice, QueryContext context) {
        return Cursor.concat(choice.reads(), read -> {
            ScanInputs inputs = new ScanInputs(context, read.scan().rows(), true);
            List<Expr> columns =
                    read.match().columns().stream().map(inputs::output).toList();
            return read.scan().readSome(read.selection(inputs), columns, context.control(), context.control()::admit);
        });
    }

    private static StarScan choose(Plan.Select select, QueryContext context) {
        TableSegments rows = TableSegments.of(select.rows(), context);
        return StarScan.choose(rows, PreparedScan.of(select, rows, context), context);
    }

    private static Pipeline readAll(SegmentRead.Choice choice, ReadHints.@Nullable TopRows top, QueryContext context) {
        Iterator<SegmentRead> reads = choice.reads().iterator();
        return new Pipeline(() -> {
                    List<Morsel> morsels = new ArrayList<>();
                    while (reads.hasNext() && morsels.size() < ENOUGH_MORSELS) {
                        slices(reads.next(), top, context).forEach(slice -> morsels.add(slice::get));
                    }
                    return morsels.isEmpty() ? null : morsels;
                })
                .compacted();
    }

    private static List<Supplier<Cursor<Batch>>> slices(
            SegmentRead read, ReadHints.@Nullable TopRows top, QueryContext context) {
        ScanInputs inputs = new ScanInputs(context, read.scan().rows(), false);
        List<Expr> columns = read.match().columns().stream().map(inputs::output).toList();
        ScanSelection selection = read.selection(inputs);
        if (top != null && columns.size() > 1 && columns.get(top.column()) instanceof Expr.Input key) {
            Expr filter = Exprs.and(List.of(selection.filter(), inputs.passes(key, top.candidates())));
            selection = new ScanSelection(selection.columnFilters(), inputs.list(), filter);
        }
        return read.scan().read(selection, columns, context.control());
    }
}
