package io.ashlar.storage.eval;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Works out what it can of an expression before any row is read. */
final class ConstantFolding {
    private ConstantFolding() {}

    static Expr fold(Expr expr) {
        if (expr.args().isEmpty()) {
            return expr;
        }
        List<Expr> args = new ArrayList<>(expr.args().size());
        boolean changed = false;
        boolean constant = expr.type().kind() != SqlType.Kind.OBJECT;
        for (Expr arg : expr.args()) {
            Expr folded = fold(arg);
            args.add(folded);
            changed |= !folded.equals(arg);
            constant &= folded instanceof Expr.Literal;
        }
        Expr result = changed ? Exprs.withArgs(expr, args) : expr;
        if (constant) {
            try {
                return new Expr.Literal(Evaluator.constant(result), expr.type());
            } catch (AshlarException e) {
                return result;
            }
        }
        if (result instanceof Expr.Call call) {
            return switch (call.op()) {
                case AND, OR -> withoutSettledTerms(call);
                case CASE -> withoutSettledBranches(call);
                default -> call;
            };
        }
        return result;
    }

    private static Expr withoutSettledTerms(Expr.Call call) {
        Expr decisive = call.op() == Op.AND ? Expr.Literal.FALSE : Expr.Literal.TRUE;
        Expr neutral = call.op() == Op.AND ? Expr.Literal.TRUE : Expr.Literal.FALSE;
        List<Expr> terms = new ArrayList<>();
        for (Expr term : call.args()) {
            if (term.equals(decisive)) {
                return decisive;
            }
            if (term instanceof Expr.Call nested && nested.op() == call.op()) {
                terms.addAll(nested.args());
            } else if (!term.equals(neutral)) {
                terms.add(term);
            }
        }
        return switch (terms.size()) {
            case 0 -> neutral;
            case 1 -> terms.get(0);
            default -> Exprs.withArgs(call, terms);
        };
    }

    private static Expr withoutSettledBranches(Expr.Call call) {
        List<Expr> args = call.args();
        List<Expr> kept = new ArrayList<>();
        Expr otherwise = args.get(args.size() - 1);
        for (int i = 0; i + 1 < args.size(); i += 2) {
            if (Exprs.isTrue(args.get(i))) {
                otherwise = args.get(i + 1);
                break;
            }
            if (!(args.get(i) instanceof Expr.Literal)) {
                kept.addAll(args.subList(i, i + 2));
            }
        }
        if (kept.isEmpty()) {
            return fold(Exprs.cast(otherwise, call.type()));
        }
        kept.add(otherwise);
        return Exprs.withArgs(call, kept);
    }
}
