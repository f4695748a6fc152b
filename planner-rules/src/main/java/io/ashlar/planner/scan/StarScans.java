package io.ashlar.planner.scan;

import io.ashlar.planner.LiveRows;
import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Settings;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.scan.Selection;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads stored rows for a plan: chooses a cuboid in each segment, scans, and merges. */
public final class StarScans {
    private record Chosen(Approach approach, Reading.Choice choice) {}

    private StarScans() {}

    public static Batch rollup(Plan.Rollup rollup, QueryContext context) {
        return rollup(rollup, null, context);
    }

    public static Batch rollup(Plan.Rollup rollup, @Nullable Shortlist shortlist, QueryContext context) {
        StoredRows rows = StoredRows.of(rollup.rows(), context);
        PreparedScan.Variant variant = PreparedScan.of(rollup, rows, context);
        variant.log().accept(context);
        Optional<PushDown> pushed = PushDown.of(rows, variant, context);
        if (pushed.isPresent()) {
            return pushed.get().rollup(rollup);
        }
        Chosen chosen = choose(rows, variant, context);
        context.control().note(() -> ScanLines.notes(rows, chosen.choice));
        context.control().admit(chosen.choice.rows());
        LiveRows.Reader live = LiveScans.reader(rows, context);
        if (live != null) {
            MergedRollup merged = new MergedRollup(chosen.approach, chosen.choice, context);
            return merged.finish(new LiveRollup(chosen.approach.question(), Objects.requireNonNull(rows.star), context)
                    .partial(live, () -> merged.partial(false, null)));
        }
        List<Reading.Choice> stretches = shortlist == null
                ? List.of(chosen.choice)
                : Stretches.of(chosen.choice, chosen.approach.question().columns.size(), context);
        List<Batch> results = new ArrayList<>(1);
        for (Reading.Choice stretch : stretches) {
            MergedRollup merged = new MergedRollup(chosen.approach, stretch, context);
            results.add(merged.finish(merged.partial(true, shortlist)));
        }
        return results.size() == 1 ? results.get(0) : Batch.concat(rollup.types(), results);
    }

    public static Cursor<Batch> select(Plan.Select select, QueryContext context) {
        return select(select, context, false);
    }

    /** For a reader that may stop early: rows count against the query's cap as they are read, not by the estimate. */
    public static Cursor<Batch> selectSome(Plan.Select select, QueryContext context) {
        return select(select, context, true);
    }

    private static Cursor<Batch> select(Plan.Select select, QueryContext context, boolean stopsEarly) {
        Optional<PushDown> pushed = PushDown.of(select, context);
        if (pushed.isPresent()) {
            return pushed.get().select(select);
        }
        StoredRows rows = StoredRows.of(select.rows(), context);
        Chosen chosen = choose(rows, PreparedScan.of(select, rows, context), context);
        context.control().note(() -> ScanLines.notes(rows, chosen.choice));
        context.control().admit(stopsEarly ? 0 : chosen.choice.rows());
        LiveRows.Reader live = LiveScans.reader(rows, context);
        Cursor<Batch> stored = read(chosen.choice, context, stopsEarly);
        if (live == null) {
            return stored;
        }
        List<LiveRows.Scan> scans = List.of(LiveScans.scan(chosen.approach.question(), null, context));
        List<Supplier<Cursor<Batch>>> stages =
                List.of(() -> stored, () -> live.read(scans).map(LiveRows.Answer::batch));
        return Cursor.concat(stages, Supplier::get);
    }

    static Cursor<Batch> read(Reading.Choice choice, QueryContext context, boolean stopsEarly) {
        return Cursor.concat(choice.readings(), chosen -> {
            Reading reading = stopsEarly ? chosen : chosen.toTheEnd(context).orElse(null);
            if (reading == null) {
                return Cursor.of(List.of());
            }
            Inputs inputs = new Inputs(context, reading.scan().rows(), true);
            List<Expr> columns =
                    reading.route().columns().stream().map(inputs::value).toList();
            Selection selection = reading.selection(inputs);
            QueryControl control = context.control();
            return stopsEarly
                    ? reading.scan().readSome(selection, columns, control, control::admit)
                    : reading.scan().read(selection, columns, control);
        });
    }

    /** A {@code CuboidScan}, {@code RawScan} or {@code LookupScan} line for each way in which the rows would be read. */
    public static List<String> explain(Plan scan, QueryContext context) {
        StoredRows rows = StoredRows.of(
                scan instanceof Plan.Rollup rollup ? rollup.rows() : ((Plan.Select) scan).rows(), context);
        PreparedScan.Variant variant = PreparedScan.of(scan, rows, context);
        Optional<PushDown> pushed = PushDown.of(rows, variant, context);
        if (pushed.isPresent()) {
            return List.of(pushed.get().describe());
        }
        List<String> lines = new ArrayList<>(
                new ScanLines(rows, variant, context).of(choose(rows, variant, context, Pool::apart).choice));
        Settings.Stream stream = rows.star == null ? null : rows.star.settings().stream();
        if (stream != null) {
            lines.add("StreamScan(topic=" + stream.topic() + ")");
        }
        return lines;
    }

    /** What a rollup needs of a cube's cuboids; empty if no cuboid of that cube could answer it. */
    public static Optional<Demand> demand(Plan.Rollup rollup, Star star, Cube cube) {
        if (!(rollup.rows() instanceof Plan.Facts)) {
            return Optional.empty();
        }
        return Demands.of(
                star,
                cube,
                Exprs.conjuncts(Canonical.of(rollup.filter())),
                rollup.keys().stream().map(Canonical::of).toList(),
                rollup.calls().stream().map(call -> call.map(Canonical::of)).toList());
    }

    /** The first approach that serves every segment with rows to give. */
    private static Chosen choose(StoredRows rows, PreparedScan.Variant variant, QueryContext context) {
        return choose(rows, variant, context, Question::pools);
    }

    private static Chosen choose(
            StoredRows rows,
            PreparedScan.Variant variant,
            QueryContext context,
            BiFunction<Question, List<SegmentIndex>, List<Pool>> pooling) {
        rows.requireBuilt(variant.plain().question().conjuncts, context);
        LiveScans.requireCubeFits(rows, variant);
        List<SegmentIndex> unserved = new ArrayList<>();
        for (Approach approach : variant.approaches()) {
            Reading.Choice choice =
                    Reading.among(approach.question(), pooling.apply(approach.question(), rows.segments), context);
            SegmentIndex segment = choice.unserved();
            if (segment == null) {
                return new Chosen(approach, choice);
            }
            unserved.add(segment);
        }
        throw Misses.refusal(rows, variant, unserved);
    }
}
