package io.ashlar.planner.scan;

import io.ashlar.planner.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression as one cuboid can supply it.
 *
 * @param expr its inputs are positions in {@code fields}; it may hold parameters
 * @param pivot the field with the fewest codes among those that decide all of its fields, if any does
 */
record Term(Expr expr, List<Field> fields, Field.@Nullable Coded pivot) {
    /** From an expression whose inputs are positions in a longer list. */
    static Term of(Expr expr, List<Field> all) {
        List<Field> fields = new ArrayList<>();
        Expr local = Exprs.replace(expr, node -> {
            if (!(node instanceof Expr.Input input)) {
                return null;
            }
            Field field = all.get(input.index());
            if (!fields.contains(field)) {
                fields.add(field);
            }
            return new Expr.Input(fields.indexOf(field), input.type());
        });
        return new Term(local, fields, pivotOf(fields));
    }

    private static Field.@Nullable Coded pivotOf(List<Field> fields) {
        Field.Coded best = null;
        Field.Coded next = !fields.isEmpty() && fields.get(0) instanceof Field.Coded first ? first : null;
        for (; next != null; next = next.parent) {
            if ((best == null || next.size < best.size) && decidesAll(next, fields)) {
                best = next;
            }
        }
        return best;
    }

    private static boolean decidesAll(Field.Coded candidate, List<Field> fields) {
        for (Field field : fields) {
            if (!(field instanceof Field.Coded coded && coded.followsFrom(candidate))) {
                return false;
            }
        }
        return true;
    }

    /** The field, when the term is nothing more. */
    @Nullable
    Field bare() {
        return expr instanceof Expr.Input ? fields.get(0) : null;
    }

    /** The one column of the blocks that decides the term, or -1. */
    int column() {
        if (pivot != null) {
            return pivot.top() instanceof Field.Stored stored ? stored.column : -1;
        }
        return fields.size() == 1 && fields.get(0) instanceof Field.Plain plain ? plain.column : -1;
    }

    Term part(Expr part) {
        return of(part, fields);
    }

    /** With this execution's parameters in place. */
    Term bind(QueryContext context) {
        return expr instanceof Expr.Input ? this : new Term(context.bind(expr), fields, pivot);
    }
}
