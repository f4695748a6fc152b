package io.ashlar.planner.sql.resolve;

import com.google.common.collect.Sets;
import io.ashlar.planner.sql.AshlarOperatorTable;
import io.ashlar.planner.sql.ExprOperator;
import io.ashlar.planner.sql.SqlNodes;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, where a {@code ?} or NULL that nothing gives a type to is text. */
public final class AshlarValidator extends SqlValidatorImpl {
    private final Map<Integer, SqlType> parameters = new HashMap<>();
    private final MergedColumnTypes mergedColumns;
    private List<@Nullable List<String>> origins = List.of();
    private final Set<SqlNode> typedAhead = Sets.newIdentityHashSet();
    private boolean hasUntypedParameter;
    private final IdentityHashMap<SqlNode, SqlNode> written = new IdentityHashMap<>();
    private @Nullable SqlSelect beingOrdered;

    public AshlarValidator(
            SqlValidatorCatalogReader catalog,
            RelDataTypeFactory types,
            Config config,
            MergedColumnTypes mergedColumns) {
        super(AshlarOperatorTable.INSTANCE, catalog, types, config);
        this.mergedColumns = mergedColumns;
    }

    MergedColumnTypes mergedColumns() {
        return mergedColumns;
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
        SqlNode rewritten = Objects.requireNonNull(performUnconditionalRewrites(query, false));
        List<String> unused = new NameResolver(this).resolve(rewritten, NameScope.EMPTY);
        SqlNode validated = super.validate(rewritten);
        origins = new ArrayList<>(getFieldOrigins(validated));
        return validated;
    }

    /** Calcite cannot put a rewritten query back under its ORDER BY. */
    @Override
    protected @Nullable SqlNode performUnconditionalRewrites(@Nullable SqlNode node, boolean underFrom) {
        if (node instanceof SqlOrderBy sorted && sorted.query.isA(Set.of(SqlKind.ORDER_BY, SqlKind.EXPLICIT_TABLE))) {
            SqlNode query = performUnconditionalRewrites(sorted.query, false);
            return super.performUnconditionalRewrites(
                    new SqlOrderBy(sorted.getParserPosition(), query, sorted.orderList, sorted.offset, sorted.fetch),
                    underFrom);
        }
        return super.performUnconditionalRewrites(node, underFrom);
    }

    /** The table of this name. Where there is none, Calcite's validation says which part of the name is wrong. */
    SqlValidatorTable table(SqlIdentifier name) {
        SqlValidatorTable table = getCatalogReader().getTable(name.names);
        if (table == null) {
            SqlParserPos position = name.getParserPosition();
            super.validate(SqlNodes.select(List.of(SqlIdentifier.star(position)), name, position));
            throw newValidationError(name, Static.RESOURCE.objectNotFound(name.toString()));
        }
        return table;
    }

    void setWritten(SqlNode resolved, SqlIdentifier name) {
        written.put(resolved, name);
    }

    /** The name that a resolved column was written as. Any other node is as it was written. */
    SqlNode written(SqlNode node) {
        return written.getOrDefault(node, node);
    }

    @Override
    public SqlNode getOriginal(SqlNode node) {
        SqlNode original = super.getOriginal(node);
        return written(written.containsKey(original) ? original : super.getOriginal(original));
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
        SqlType type = parameters.computeIfAbsent(parameter.getIndex(), index -> CalciteTypes.of(inferred));
        super.inferUnknownTypes(CalciteTypes.toCalcite(type, typeFactory), scope, node);
    }

    /** Under a FILTER, Calcite takes an aggregate's sort keys for an argument, and fails if they have no type. */
    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        return node instanceof SqlNodeList
                ? typeFactory.createSqlType(SqlTypeName.BOOLEAN)
                : super.deriveType(scope, node);
    }

    /** Under a FILTER, Calcite leaves an aggregate's sort keys unvalidated, and then cannot convert their sub-queries. */
    @Override
    public void validateAggregateParams(
            SqlCall call,
            @Nullable SqlNode filter,
            @Nullable SqlNodeList distinct,
            @Nullable SqlNodeList order,
            SqlValidatorScope scope) {
        super.validateAggregateParams(call, filter, distinct, order, scope);
        if (filter != null) {
            Stream.concat(call.getOperandList().stream(), Stream.ofNullable(order))
                    .filter(SqlNodeList.class::isInstance)
                    .forEach(keys -> keys.validateExpr(this, scope.getOperandScope(call)));
        }
    }

    @Override
    protected void validateOrderList(SqlSelect select) {
        SqlSelect outer = beingOrdered;
        beingOrdered = select;
        super.validateOrderList(select);
        beingOrdered = outer;
    }

    /** What is in the select list needs no check. Calcite's fails for an aggregate with a FILTER under DISTINCT. */
    @Override
    public SqlNode expandOrderExpr(SqlSelect select, SqlNode item) {
        SqlNode expanded = super.expandOrderExpr(select, item);
        if (select.equals(beingOrdered) && select.isDistinct()) {
            SqlNode key = SqlNodes.withoutDirection(expanded);
            if (select.getSelectList().stream()
                    .anyMatch(column -> SqlUtil.stripAs(column).equalsDeep(key, Litmus.IGNORE))) {
                return SqlLiteral.createBoolean(true, item.getParserPosition());
            }
        }
        return expanded;
    }

    public SqlType parameter(int index) {
        return parameters.getOrDefault(index, SqlType.BIGINT);
    }

    public List<@Nullable List<String>> origins() {
        return origins;
    }
}
