package io.ashlar.planner.sql;

import io.ashlar.planner.typing.Types;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, where a {@code ?} or NULL that nothing gives a type to is text. */
final class Validator extends SqlValidatorImpl {
    private final Map<Integer, SqlType> parameters = new HashMap<>();
    private List<@Nullable List<String>> origins = List.of();

    Validator(SqlValidatorCatalogReader catalog, RelDataTypeFactory types, Config config) {
        super(Operators.INSTANCE, catalog, types, config);
    }

    @Override
    public SqlNode validate(SqlNode query) {
        SqlNode validated = super.validate(query);
        origins = new ArrayList<>(getFieldOrigins(validated));
        return validated;
    }

    @Override
    protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
        if (!(node instanceof SqlDynamicParam parameter)) {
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
super.validateOrderList(select);
}

SqlType parameter(int index) {
        return parameters.getOrDefault(index, SqlType.BIGINT);
    }

    List<@Nullable List<String>> origins() {
        return origins;
    }
}
