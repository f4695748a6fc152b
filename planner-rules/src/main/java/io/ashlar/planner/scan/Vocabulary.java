package io.ashlar.planner.scan;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.StoredColumn;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that preparing a plan needs to know of stored rows. Equal ones are the same object, so a plan stays prepared
 * while builds add segments.
 *
 * @param computedFrom the columns that each stored expression reads
 * @param bitmaps the arguments of the stored exact distinct counts
 * @param sketches those of the approximate ones
 */
record Vocabulary(
        @Nullable Star star, Set<Set<Expr>> computedFrom, Set<List<Expr>> bitmaps, Set<List<Expr>> sketches) {
    private static final Interner<Vocabulary> KNOWN = Interners.newWeakInterner();

    static Vocabulary of(@Nullable Star star, List<SegmentIndex> segments) {
        Set<Set<Expr>> computedFrom = new HashSet<>();
        Set<List<Expr>> bitmaps = new LinkedHashSet<>();
        Set<List<Expr>> sketches = new HashSet<>();
        for (SegmentIndex segment : segments) {
            segment.computed.forEach(expr -> computedFrom.add(Exprs.references(expr)));
            for (StoredColumn column : segment.segment.columns()) {
                if (column instanceof StoredColumn.State state && !segment.stale.contains(state.measure())) {
                    Measure measure = state.measure();
                    if (measure.kind() == Measure.Kind.DISTINCT) {
                        bitmaps.add(measure.args());
                    } else if (measure.kind() == Measure.Kind.HYPERLOGLOG) {
                        sketches.add(Canonical.of(measure).args());
                    }
                }
            }
        }
        return KNOWN.intern(new Vocabulary(star, computedFrom, bitmaps, sketches));
    }

    /** Whether the value of some parameter in an expression might make a part of it equal a stored one. */
    boolean mayMatchOnceBound(Expr expr) {
        return !computedFrom.isEmpty()
                && Exprs.contains(
                        expr,
                        part -> !part.args().isEmpty()
                                && Exprs.contains(part, Expr.Parameter.class::isInstance)
                                && computedFrom.contains(Exprs.references(part)));
    }

    /** The arguments of a stored bitmap that counts the same as these canonical ones, or null. */
    @Nullable
    List<Expr> bitmapOver(List<Expr> args) {
        Set<Expr> wanted = counted(args);
        return bitmaps.contains(args)
                ? args
                : bitmaps.stream()
                        .filter(stored -> counted(stored).equals(wanted))
                        .findFirst()
                        .orElse(null);
    }

    private static Set<Expr> counted(List<Expr> args) {
        return args.stream().map(Canonical::of).map(Canonical::withoutWidening).collect(Collectors.toSet());
    }
}
