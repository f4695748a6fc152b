package io.ashlar.planner.sql;

import com.google.common.collect.Sets;
import io.ashlar.planner.typing.Types;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, where a {@code ?} or NULL that nothing gives a type to is text. */
final class Validator extends SqlValidatorImpl {
    private final Map<Integer, SqlType> parameters = new HashMap<>();
    private List<@Nullable List<String>> origins = List.of();
    private final Set<SqlNode> typedAhead = Sets.newIdentityHashSet();
    private boolean hasUntypedParameter;
    private @Nullable SqlSelect beingOrdered;

    Validator(SqlValidatorCatalogReader catalog, RelDataTypeFactory types, Config config) {
        super(Operators.INSTANCE, catalog, types, config);
    }

    @Override
    public SqlNode validate(SqlNode query) {
        query.accept(new SqlBasicVisitor<Boolean>() {
            @Override
            public Boolean visit(SqlDynamicParam parameter) {
                hasUntypedParameter = true;
                return true;
            }
        });
        SqlNode validated = super.validate(query);
        origins = new ArrayList<>(getFieldOrigins(validated));
        return validated;
    }

    @Override
    protected @Nullable SqlNode performUnconditionalRewrites(@Nullable SqlNode node, boolean underFrom) {
        SqlNode rewritten = super.performUnconditionalRewrites(node, underFrom);
        if (rewritten instanceof SqlSelect select) {
            GroupOrdinals.spellOut(select);
        }
        return rewritten;
    }

    @Override
    protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
        if (!(node instanceof SqlDynamicParam parameter)) {
            if (hasUntypedParameter
                    && node instanceof SqlCall call
                    && call.getOperator() instanceof ExprOperator
                    && typedAhead.add(call)) {
                // The operator is about to ask for its operands' types, which a ? within them must have first.
                call.getOperandList().stream()
                        .filter(SqlCall.class::isInstance)
                        .forEach(operand -> inferUnknownTypes(getUnknownType(), scope, operand));
            }
            super.inferUnknownTypes(inferred, scope, node);
            return;
        }
        SqlType type = parameters.computeIfAbsent(parameter.getIndex(), index -> Types.of(inferred));
        super.inferUnknownTypes(Types.toCalcite(type, typeFactory), scope, node);
    }

    @Override
    protected void validateHavingClause(SqlSelect select) {
        SqlNode having = select.getHaving();
        if (having != null && AliasShield.isNeeded(select)) {
            select.setHaving(having.accept(new AliasShield(this, select)));
        }
        super.validateHavingClause(select);
    }

    @Override
    protected void validateOrderList(SqlSelect select) {
        SqlNodeList order = select.getOrderList();
        if (order != null && AliasShield.isNeeded(select)) {
            select.setOrderBy((SqlNodeList) order.accept(new AliasShield(this, select)));
        }
        SqlSelect outer = beingOrdered;
        beingOrdered = select;
        super.validateOrderList(select);
        beingOrdered = outer;
    }

    /**
     * What is in the select list needs no check. Calcite's fails for an aggregate with a FILTER under DISTINCT, and for a
     * grouped column that USING merges.
     */
    @Override
    public SqlNode expandOrderExpr(SqlSelect select, SqlNode item) {
        SqlNode expanded = super.expandOrderExpr(select, item);
        if (select.equals(beingOrdered) && (select.isDistinct() || GroupOrdinals.mergesColumns(select.getFrom()))) {
            SqlNode key = withoutDirection(expanded);
            if (select.getSelectList().stream()
                    .anyMatch(column -> SqlUtil.stripAs(column).equalsDeep(key, Litmus.IGNORE))) {
                return SqlLiteral.createBoolean(true, item.getParserPosition());
            }
        }
        return expanded;
    }

    private static SqlNode withoutDirection(SqlNode item) {
        return switch (item.getKind()) {
            case DESCENDING, NULLS_FIRST, NULLS_LAST -> withoutDirection(((SqlCall) item).operand(0));
            default -> item;
        };
    }

    SqlType parameter(int index) {
        return parameters.getOrDefault(index, SqlType.BIGINT);
    }

    List<@Nullable List<String>> origins() {
        return origins;
    }
}
