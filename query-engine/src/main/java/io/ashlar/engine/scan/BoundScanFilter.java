package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidMatch;
import io.ashlar.engine.cuboid.CuboidOrLookupColumn;
import io.ashlar.engine.cuboid.CuboidTerm;
import io.ashlar.engine.cuboid.MonotonicRangeSearch;
import io.ashlar.engine.cuboid.PerCodeResultCache;
import io.ashlar.engine.cuboid.SortedValueDomain;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.plan.KeySet;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the conditions of a cuboid match, with one execution's parameters, into sets of codes and a filter for the
 * rest.
 */
final class BoundScanFilter {
    private final QueryContext context;
    private final List<ScanSelection.ColumnFilter> columnFilters = new ArrayList<>();
    private List<Pending> pending = new ArrayList<>();
    private final Map<CuboidOrLookupColumn.Coded, LongRangeSet> lookedUp = new LinkedHashMap<>();
    private boolean impossible;

    /** A bound condition that is not yet a column filter; with its codes of one field, once those are known. */
    private record Pending(
            CuboidTerm term,
            boolean required,
            CuboidOrLookupColumn.@Nullable Coded field,
            @Nullable LongRangeSet codes) {}

    /** Does all that is cheap whatever the size of the scan. */
    BoundScanFilter(List<CuboidMatch.Condition> conditions, QueryContext context) {
        this.context = context;
        for (int i = 0; i < conditions.size() && !impossible; i++) {
            CuboidMatch.Condition condition = conditions.get(i);
            Pending left = search(condition.term().bind(context), condition.source() != null);
            if (left != null && !impossible) {
                convert(left, ScanInputs.SMALL_TABLE, ScanInputs.SMALL_TABLE);
            }
        }
        narrowForeignKeys();
    }

    /** Whether it is already known that no row passes. */
    boolean isImpossible() {
        return impossible;
    }

    List<ScanSelection.ColumnFilter> columnFilters() {
        return columnFilters;
    }

    /** The longs that a column of the blocks is restricted to, if any. */
    @Nullable
    LongRangeSet setOf(int column) {
        int position = positionOf(column);
        return position < 0 ? null : columnFilters.get(position).values();
    }

    boolean canRefine() {
        return !pending.isEmpty();
    }

    /** Visits larger dictionaries too, now that the scan's size is known. Says whether that added a column filter. */
    boolean refine(long rows, boolean lazy) {
        if (pending.isEmpty()) {
            return false;
        }
        long limit = ScanInputs.tableLimit(rows);
        List<Pending> before = pending;
        pending = new ArrayList<>();
        before.forEach(condition -> convert(condition, lazy ? ScanInputs.SMALL_TABLE : limit, limit));
        narrowForeignKeys();
        return pending.size() < before.size();
    }

    /** Also drops rows whose term is not among a join's keys, where that can be a column filter. */
    void restrict(CuboidTerm term, KeySet keys, long rows) {
        long limit = ScanInputs.tableLimit(rows);
        CuboidOrLookupColumn.Coded field = term.pivot();
        LongRangeSet codes = null;
        if (term.bare() instanceof CuboidOrLookupColumn.Plain plain) {
            LongRangeSet longs = SortedValueDomain.ofLongs(plain.type, plain.hasNulls) == null ? null : keys.longs();
            if (longs != null) {
                narrow(plain.column, longs);
            }
        } else if (term.bare() instanceof CuboidOrLookupColumn.Valued valued) {
            field = valued;
            codes = keys.codesIn(context.store().dictionary(valued.dictionary), limit);
        } else if (field != null && field.size <= limit && !TypeCoercion.isText(keys.type())) {
            Vector values = PerCodeResultCache.values(term.bind(context), context);
            codes = values == null ? null : keys.positionsIn(values);
        }
        if (codes != null) {
            convert(new Pending(term, false, field, codes), limit, limit);
            narrowForeignKeys();
        }
    }

    /** What the column filters leave to be checked on each row. */
    Expr rest(ScanInputs inputs) {
        if (pending.isEmpty()) {
            return Expr.Literal.TRUE;
        }
        List<Expr> checks = new ArrayList<>();
        for (Pending condition : pending) {
            if (condition.required) {
                checks.add(
                        condition.field != null && condition.codes != null
                                ? inputs.isAmong(condition.field, condition.codes)
                                : inputs.value(condition.term));
            }
        }
        return Exprs.and(checks);
    }

    /** Applies what binary search can decide, and gives back what is left to do. */
    private @Nullable Pending search(CuboidTerm term, boolean required) {
        if (term.fields().isEmpty()) {
            Vector truth = PerCodeResultCache.attempt(term.expr(), new Batch(1, List.of()));
            if (truth != null) {
                impossible = !truth.isTrue(0);
                return null;
            }
        }
        CuboidOrLookupColumn only = term.fields().size() == 1 ? term.fields().get(0) : null;
        if (only instanceof CuboidOrLookupColumn.Valued field) {
            SortedValueDomain axis = SortedValueDomain.of(field, context.store().dictionary(field.dictionary));
            return new Pending(term, required, field, MonotonicRangeSearch.where(term.expr(), true, axis));
        }
        if (only instanceof CuboidOrLookupColumn.Plain plain) {
            SortedValueDomain axis = SortedValueDomain.ofLongs(plain.type, plain.hasNulls);
            LongRangeSet longs = axis == null ? null : MonotonicRangeSearch.where(term.expr(), true, axis);
            if (axis != null && longs != null) {
                if (plain.hasNulls || !longs.containsAll(axis.first(), axis.last())) {
                    narrow(plain.column, longs);
                }
                return null;
            }
        }
        return new Pending(term, required, null, null);
    }

    private void convert(Pending condition, long valueLimit, long codeLimit) {
        CuboidTerm term = condition.term;
        CuboidOrLookupColumn.Coded field = condition.field;
        LongRangeSet codes = condition.codes;
        if (codes == null) {
            field = term.pivot();
            codes = field != null && field.size <= valueLimit ? PerCodeResultCache.set(term, context) : null;
        }
        if (field == null || codes == null) {
            pending.add(condition);
        } else if (codes.isEmpty()) {
            impossible = true;
        } else if (!holdsAll(codes, field)) {
            if (field.root() instanceof CuboidOrLookupColumn.Stored root && (root == field || root.size <= codeLimit)) {
                if (root == field) {
                    narrow(root.column, codes);
                } else {
                    lookedUp.merge(field, codes, LongRangeSet::and);
                }
            } else {
                pending.add(new Pending(term, condition.required, field, codes));
            }
        }
    }

    /** Goes from the codes of looked-up fields to those of their foreign keys: once a field, as there are many more. */
    private void narrowForeignKeys() {
        lookedUp.forEach((field, codes) -> {
            if (!impossible) {
                CuboidOrLookupColumn.Stored root = (CuboidOrLookupColumn.Stored) field.root();
                LongRangeSet rootCodes = PerCodeResultCache.rootSet(field, codes, context.store());
                if (!holdsAll(rootCodes, root)) {
                    narrow(root.column, rootCodes);
                }
            }
        });
        lookedUp.clear();
    }

    private static boolean holdsAll(LongRangeSet codes, CuboidOrLookupColumn.Coded field) {
        int last = field instanceof CuboidOrLookupColumn.Valued valued && !valued.hasNulls
                ? field.size - 2
                : field.size - 1;
        return last >= 0 && codes.containsAll(0, last);
    }

    private void narrow(int column, LongRangeSet longs) {
        int position = positionOf(column);
        LongRangeSet both =
                position < 0 ? longs : columnFilters.remove(position).values().and(longs);
        columnFilters.add(new ScanSelection.ColumnFilter(column, both));
        impossible |= both.isEmpty();
    }

    private int positionOf(int column) {
        for (int i = 0; i < columnFilters.size(); i++) {
            if (columnFilters.get(i).column() == column) {
                return i;
            }
        }
        return -1;
    }
}
