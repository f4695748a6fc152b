package io.ashlar.planner.scan;

import io.ashlar.planner.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.scan.LongSet;
import io.ashlar.storage.scan.Selection;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the conditions of a route, with one execution's parameters, into sets of codes and a filter for the rest. */
final class Filtering {
    private final QueryContext context;
    private final List<Selection.ColumnFilter> columnFilters = new ArrayList<>();
    private List<Pending> pending = new ArrayList<>();
    private final Map<Field.Coded, LongSet> lookedUp = new LinkedHashMap<>();
    private boolean impossible;

    /** A bound condition that is not yet a column filter; with its codes of one field, once those are known. */
    private record Pending(
            Term term,
            boolean required,
            Field.@Nullable Coded field,
            @Nullable LongSet codes) {}

    /** Does all that is cheap whatever the size of the scan. */
    Filtering(List<Route.Condition> conditions, QueryContext context) {
        this.context = context;
        for (int i = 0; i < conditions.size() && !impossible; i++) {
            Route.Condition condition = conditions.get(i);
            Pending left = search(condition.term().bind(context), condition.source() != null);
            if (left != null && !impossible) {
                convert(left, Inputs.SMALL_TABLE, Inputs.SMALL_TABLE);
            }
        }
        narrowForeignKeys();
    }

    /** Whether it is already known that no row passes. */
    boolean isImpossible() {
        return impossible;
    }

    List<Selection.ColumnFilter> columnFilters() {
        return columnFilters;
    }

    /** The longs that a column of the blocks is held to, if any. */
    @Nullable
    LongSet setOf(int column) {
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
        long limit = Inputs.tableLimit(rows);
        List<Pending> before = pending;
        pending = new ArrayList<>();
        before.forEach(condition -> convert(condition, lazy ? Inputs.SMALL_TABLE : limit, limit));
        narrowForeignKeys();
        return pending.size() < before.size();
    }

    /** What the column filters leave to be checked on each row. */
    Expr rest(Inputs inputs) {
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
    private @Nullable Pending search(Term term, boolean required) {
        if (term.fields().isEmpty()) {
            Vector truth = CodeTables.attempt(term.expr(), new Batch(1, List.of()));
            if (truth != null) {
                impossible = !truth.isTrue(0);
                return null;
            }
        }
        Field only = term.fields().size() == 1 ? term.fields().get(0) : null;
        if (only instanceof Field.Valued field) {
            Axis axis = Axis.of(field, context.store().dictionary(field.dictionary));
            return new Pending(term, required, field, SearchedSets.where(term.expr(), true, axis));
        }
        if (only instanceof Field.Plain plain) {
            Axis axis = Axis.ofLongs(plain.type, plain.hasNulls);
            LongSet longs = axis == null ? null : SearchedSets.where(term.expr(), true, axis);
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
        Term term = condition.term;
        Field.Coded field = condition.field;
        LongSet codes = condition.codes;
        if (codes == null) {
            field = term.pivot();
            codes = field != null && field.size <= valueLimit ? CodeTables.set(term, context) : null;
        }
        if (field == null || codes == null) {
            pending.add(condition);
        } else if (codes.isEmpty()) {
            impossible = true;
        } else if (!holdsAll(codes, field)) {
            if (field.top() instanceof Field.Stored top && (top == field || top.size <= codeLimit)) {
                if (top == field) {
                    narrow(top.column, codes);
                } else {
                    lookedUp.merge(field, codes, LongSet::and);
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
                Field.Stored top = (Field.Stored) field.top();
                LongSet topCodes = CodeTables.topSet(field, codes, context.store());
                if (!holdsAll(topCodes, top)) {
                    narrow(top.column, topCodes);
                }
            }
        });
        lookedUp.clear();
    }

    private static boolean holdsAll(LongSet codes, Field.Coded field) {
        int last = field instanceof Field.Valued valued && !valued.hasNulls ? field.size - 2 : field.size - 1;
        return last >= 0 && codes.containsAll(0, last);
    }

    private void narrow(int column, LongSet longs) {
        int position = positionOf(column);
        LongSet both =
                position < 0 ? longs : columnFilters.remove(position).values().and(longs);
        columnFilters.add(new Selection.ColumnFilter(column, both));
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
