package io.ashlar.planner.sql.resolve;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.planner.sql.ExprOperator;
import io.ashlar.planner.sql.SqlNodes;
import io.ashlar.planner.sql.dialect.DialectCalls;
import io.ashlar.planner.sql.resolve.NameScope.Column;
import io.ashlar.planner.sql.resolve.NameScope.Table;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlPivot;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnpivot;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Static;
import org.apache.calcite.util.Util;

/** Resolves one FROM clause: each table gets an alias of its own, and USING and NATURAL become ON. */
final class FromResolver {
    /** An item of FROM once it is resolved, and the names that it brings. */
    private record Item(SqlNode node, List<Table> tables, List<Column> columns) {}

    /** The condition that joins two columns, and the one column that they become. */
    private record MergedPair(SqlNode equality, SqlNode value) {}

    private final NameResolver names;
    private final AshlarValidator validator;
    private final NameScope outer;
    private final QueryBlock block;

    FromResolver(NameResolver names, NameScope outer, QueryBlock block) {
        this.names = names;
        this.validator = names.validator;
        this.outer = outer;
        this.block = block;
    }

    /** The scope of the other clauses. */
    NameScope resolve(SqlSelect select) {
        SqlNode from = select.getFrom();
        if (from == null) {
            return scope(List.of());
        }
        Item item = item(from, List.of());
        select.setFrom(item.node());
        return scope(List.of(item));
    }

    private NameScope scope(List<Item> items) {
        return outer.inner(
                block,
                items.stream().flatMap(item -> item.tables().stream()).toList(),
                items.stream().flatMap(item -> item.columns().stream()).toList());
    }

    /** @param before what a LATERAL sub-query can read */
    private Item item(SqlNode node, List<Item> before) {
        if (node instanceof SqlJoin join) {
            return join(commaLast(join), before);
        }
        SqlNode source = SqlUtil.stripAs(node);
        List<String> given = node.getKind() == SqlKind.AS
                ? SqlIdentifier.simpleNames(Util.skip(((SqlCall) node).getOperandList()))
                : List.of();
        SqlNode bare = source.getKind() == SqlKind.TABLE_REF ? ((SqlCall) source).operand(0) : source;
        List<String> path = List.of(newAlias());
        List<String> columns;
        if (bare instanceof SqlIdentifier id) {
            columns = id.isSimple() ? outer.withQuery(id.getSimple()) : null;
            path = id.names;
            if (columns == null) {
                SqlValidatorTable table = validator.table(id);
                columns = table.getRowType().getFieldNames();
                path = table.getQualifiedName();
            }
        } else {
            columns = columnsOf(bare, before);
        }

        return table(
                source,
                given.isEmpty() ? path : given.subList(0, 1),
                given.size() > 1 ? Util.skip(given) : columns,
                given.size() > 1 || bare.getKind() == SqlKind.VALUES);
    }

    private List<String> columnsOf(SqlNode source, List<Item> before) {
        return switch (source.getKind()) {
            case LATERAL -> {
                SqlNode inner = ((SqlCall) source).operand(0);
                yield inner.isA(SqlKind.QUERY) ? names.resolve(inner, scope(before)) : columnsOf(inner, before);
            }
            case PIVOT -> pivot((SqlPivot) source);
            case UNPIVOT -> unpivot((SqlUnpivot) source);
            case SELECT, WITH, VALUES, UNION, INTERSECT, EXCEPT -> names.resolve(source, outer);
            case COLLECTION_TABLE -> throw UnsupportedSql.feature("A table function");
            default -> throw UnsupportedSql.feature(source.getKind().name());
        };
    }

    private Item table(SqlNode source, List<String> path, List<String> columnNames, boolean renamed) {
        String name = Util.last(path);
        // With no alias hidden by another, a qualified name means one thing however deep it is put.
        String alias = outer.withTable(List.of(name)) == null ? name : name + "$" + block.depth;
        block.aliases.add(alias);
        List<String> unique = SqlValidatorUtil.uniquify(columnNames, false);
        List<Column> columns = IntStream.range(0, unique.size())
                .mapToObj(i -> new Column(
                        columnNames.get(i),
                        new SqlIdentifier(List.of(alias, unique.get(i)), source.getParserPosition())))
                .toList();
        SqlNode node = SqlNodes.as(source, alias, renamed || !unique.equals(columnNames) ? unique : List.of());
        return new Item(node, List.of(new Table(path, columns)), columns);
    }

    private List<String> pivot(SqlPivot pivot) {
        Item input = input(pivot, List.of(pivot.aggList, pivot.axisList));
        List<String> columns = unused(input, pivot.usedColumnNames());
        pivot.forEachNameValues((value, unused) ->
                pivot.forEachAgg((alias, call) -> columns.add(alias == null ? value : value + "_" + alias)));
        return columns;
    }

    private List<String> unpivot(SqlUnpivot unpivot) {
        List<String> columns = unused(input(unpivot, List.of()), unpivot.usedColumnNames());
        columns.addAll(SqlIdentifier.simpleNames(unpivot.axisList));
        columns.addAll(SqlIdentifier.simpleNames(unpivot.measureList));
        return columns;
    }

    /** Resolves the table that a PIVOT or UNPIVOT reads, and these lists of expressions on it. */
    private Item input(SqlCall pivot, List<SqlNodeList> expressions) {
        FromResolver own = new FromResolver(names, outer, new QueryBlock(outer.block()));
        Item input = own.item(pivot.operand(0), List.of());
        pivot.setOperand(0, input.node());
        ColumnResolver columns = new ColumnResolver(names, own.scope(List.of(input)));
        expressions.forEach(list -> list.replaceAll(columns::rewrite));
        return input;
    }

    private static List<String> unused(Item input, Set<String> used) {
        return input.columns().stream()
                .map(Column::name)
                .filter(name -> used.stream().noneMatch(name::equalsIgnoreCase))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** The parser reads {@code a, b RIGHT JOIN c} from the left, but a comma binds least. Here that can matter. */
    private static SqlJoin commaLast(SqlJoin join) {
        if (!join.getJoinType().generatesNullsOnLeft() && !mergesColumns(join)) {
            return join;
        }
        for (SqlJoin above = join; above.getLeft() instanceof SqlJoin left; above = left) {
            if (left.getJoinType() == JoinType.COMMA) {
                above.setLeft(left.getRight());
                left.setRight(join);
                return left;
            }
        }
        return join;
    }

    private static boolean mergesColumns(SqlJoin join) {
        return join.isNatural() ? join.getCondition() == null : join.getConditionType() == JoinConditionType.USING;
    }

    private Item join(SqlJoin join, List<Item> before) {
        if (join instanceof SqlAsofJoin) {
            throw UnsupportedSql.feature("An ASOF join");
        }
        Item left = item(join.getLeft(), before);
        Item right = item(join.getRight(), InputExprs.concat(before, List.of(left)));
        if (right.node() instanceof SqlJoin && hasLateral(right.node())) {
            right = asSubQuery(right);
        }
        NameScope both = scope(List.of(left, right));
        join.setLeft(left.node());
        join.setRight(right.node());
        if (mergesColumns(join)) {
            return merge(join, left, right, both);
        }
        SqlNode condition = join.getCondition();
        if (condition != null && join.getConditionType() == JoinConditionType.ON) {
            return new Item(
                    on(join, join.isNatural(), new ColumnResolver(names, both).rewrite(condition)),
                    both.tables(),
                    both.columns());
        }
        return new Item(join, both.tables(), both.columns());
    }

    /** A join as a sub-query. Calcite finds the columns that LATERAL reads only in a join that starts its FROM. */
    private Item asSubQuery(Item join) {
        String alias = newAlias();
        block.aliases.add(alias);
        SqlParserPos position = join.node().getParserPosition();
        List<SqlNode> selected = new ArrayList<>();
        Map<Column, Column> moved = new HashMap<>();
        UnaryOperator<Column> move = column -> moved.computeIfAbsent(column, unused -> {
            String name = "$" + selected.size();
            selected.add(SqlNodes.as(SqlNodes.copy(column.value()), name));
            return new Column(column.name(), new SqlIdentifier(List.of(alias, name), position));
        });
        List<Table> tables = join.tables().stream()
                .map(table -> new Table(
                        table.path(), table.columns().stream().map(move).toList()))
                .toList();
        List<Column> columns = join.columns().stream().map(move).toList();
        SqlNode lateral =
                SqlStdOperatorTable.LATERAL.createCall(position, SqlNodes.select(selected, join.node(), position));
        return new Item(SqlNodes.as(lateral, alias), tables, columns);
    }

    private static boolean hasLateral(SqlNode from) {
        return from instanceof SqlJoin join
                ? hasLateral(join.getLeft()) || hasLateral(join.getRight())
                : SqlUtil.stripAs(from).getKind() == SqlKind.LATERAL;
    }

    private String newAlias() {
        return "$table" + block.depth + "_" + block.aliases.size();
    }

    /** The merged columns come first, and hide the two that each is made of. */
    private Item merge(SqlJoin join, Item left, Item right, NameScope both) {
        SqlParserPos position = join.getParserPosition();
        List<SqlNode> shared = join.getCondition() instanceof SqlNodeList using
                ? using
                : left.columns().stream()
                        .filter(column ->
                                !NameScope.named(right.columns(), column.name()).isEmpty())
                        .<SqlNode>map(column -> new SqlIdentifier(column.name(), position))
                        .toList();
        List<Column> merged = new ArrayList<>();
        List<Column> others = new ArrayList<>(both.columns());
        List<SqlNode> equalities = new ArrayList<>();
        for (SqlNode name : shared) {
            Column first = only(left, (SqlIdentifier) name);
            Column second = only(right, (SqlIdentifier) name);
            if (others.removeAll(List.of(first, second))) {
                MergedPair pair = mergePair(join, first.value(), second.value(), name.getParserPosition());
                equalities.add(pair.equality());
                merged.add(new Column(first.name(), pair.value()));
            }
        }
        SqlNode condition = equalities.isEmpty()
                ? SqlLiteral.createBoolean(true, position)
                : ExprOperator.connect(Op.AND, equalities, position);
        return new Item(on(join, false, condition), both.tables(), InputExprs.concat(merged, others));
    }

    private MergedPair mergePair(SqlJoin join, SqlNode left, SqlNode right, SqlParserPos position) {
        List<SqlNode> sides = List.of(left, right);
        MergedColumnTypes types = validator.mergedColumns();
        int column = types.newColumn();
        boolean full = join.getJoinType() == JoinType.FULL;
        int kept = join.getJoinType() == JoinType.RIGHT ? 1 : 0;
        ExprOperator equal = new ExprOperator(Op.EQUAL.symbol(), args -> {
            if (!full) {
                types.record(column, args.get(kept).type(), args.get(1 - kept).type());
            }
            return TypedExprs.compare(Op.EQUAL, args.get(0), args.get(1));
        });
        return new MergedPair(
                equal.createCall(position, Lists.transform(sides, SqlNodes::copy)),
                full
                        ? DialectCalls.rewrite(SqlStdOperatorTable.COALESCE.createCall(join.getParserPosition(), sides))
                        : types.widen(column, sides.get(kept)));
    }

    private Column only(Item side, SqlIdentifier name) {
        List<Column> found = NameScope.named(side.columns(), name.toString());
        if (found.size() != 1) {
            throw validator.newValidationError(
                    name,
                    found.isEmpty()
                            ? Static.RESOURCE.columnNotFound(name.toString())
                            : Static.RESOURCE.columnInUsingNotUnique(name.toString()));
        }
        return found.get(0);
    }

    private static SqlJoin on(SqlJoin join, boolean natural, SqlNode condition) {
        SqlParserPos position = join.getParserPosition();
        return new SqlJoin(
                position,
                join.getLeft(),
                SqlLiteral.createBoolean(natural, position),
                join.getJoinTypeNode(),
                join.getRight(),
                JoinConditionType.ON.symbol(position),
                condition);
    }
}
