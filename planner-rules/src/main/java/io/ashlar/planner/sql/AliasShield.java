package io.ashlar.planner.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * In HAVING and ORDER BY, Calcite reads a name as a SELECT alias wherever there is one. Inside an aggregate, or an
 * expression that is grouped or selected, it means the column, so there it is qualified with its table first.
 */
final class AliasShield extends SqlShuttle {
    private final SqlValidatorImpl validator;
    private final SqlValidatorScope columns;
    private final List<SqlNode> grouped = new ArrayList<>();

    AliasShield(SqlValidatorImpl validator, SqlSelect select) {
        this.validator = validator;
        this.columns = validator.getWhereScope(select);
        select.getSelectList().forEach(item -> grouped.add(SqlUtil.stripAs(item)));
        if (validator.getSelectScope(select) instanceof AggregatingSelectScope scope) {
            grouped.addAll(scope.resolved.get().groupExprList);
        }
    }

    static boolean isNeeded(SqlSelect select) {
        return select.getSelectList().stream().anyMatch(item -> item.getKind() == SqlKind.AS);
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.SCALAR_QUERY) {
            return call;
        }
        boolean aggregate = call.getOperator().isAggregator() || call.getKind() == SqlKind.FILTER;
        boolean mayBeGrouped = grouped.stream()
                .anyMatch(key -> key instanceof SqlCall other
                        && other.getOperator()
                                .getName()
                                .equalsIgnoreCase(call.getOperator().getName()));
        SqlNode qualified = aggregate || mayBeGrouped ? qualify(call) : null;
        return qualified != null
                        && (aggregate || grouped.stream().anyMatch(key -> key.equalsDeep(qualified, Litmus.IGNORE)))
                ? qualified
                : super.visit(call);
    }

    private @Nullable SqlNode qualify(SqlCall call) {
        try {
            return validator.expand(call, columns);
        } catch (CalciteContextException e) {
            // It names something that is not a column: an alias, or a mistake that validation will report.
            return null;
        }
    }
}
