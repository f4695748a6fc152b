package io.ashlar.planner.query;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.join.InnerJoinOperator;
import io.ashlar.engine.operator.SharedPlan;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.planner.sql.parse.ParsedStatement;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** What a file of queries asks for. Planning changes a statement's tree, so each method parses the script anew. */
public record WorkloadAnalyzer(String script) {
    public static final int MOST_BYTES = 16 << 20;

    /** Two tables that a query joins, by the columns that it makes equal, pair by pair. */
    public record Joining(TableName left, List<String> leftColumns, TableName right, List<String> rightColumns) {}

    /** One mention of a table in a query. */
    private record Read(int number, TableName table) {}

    private record Origin(Read read, String column) {}

    /** The tables that the queries name, as they spell them. */
    public Set<TableName> tables() {
        Set<TableName> tables = new LinkedHashSet<>();
        for (ParsedStatement statement : ParsedStatement.script(script)) {
            Set<String> local = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            List<List<String>> named = new ArrayList<>();
            statement.node().accept(new SqlBasicVisitor<Void>() {
                @Override
                public @Nullable Void visit(SqlCall call) {
                    if (call instanceof SqlWithItem item) {
                        local.add(item.name.getSimple());
                    } else if (call instanceof SqlSelect select) {
                        addTables(select.getFrom(), named);
                    }
                    return super.visit(call);
                }
            });
            named.stream()
                    .filter(name -> name.size() > 1 || !local.contains(name.get(0)))
                    .forEach(name -> tables.add(new TableName(
                            name.size() > 1 ? name.get(name.size() - 2) : TableName.DEFAULT_SCHEMA,
                            name.get(name.size() - 1))));
        }
        return tables;
    }

    /** The joins by equal columns, among tables that no model relates yet. Queries that cannot be planned have none. */
    public Set<Joining> joins(List<Table> tables) {
        Map<String, TableName> names = new LinkedHashMap<>();
        List<Star> stars = new ArrayList<>();
        for (Table table : tables) {
            names.put(table.name().toString(), table.name());
            stars.add(new Star(
                    table.name().toString(),
                    List.of(table),
                    List.of(),
                    Expr.Literal.TRUE,
                    null,
                    List.of(),
                    true,
                    true));
        }
        Set<Joining> joins = new LinkedHashSet<>();
        plans(stars, failure -> {}).forEach(plan -> joins.addAll(new ColumnLineage(names).joins(plan)));
        return joins;
    }

    /** Each aggregation of the star's facts. {@code failures} hears of each query that cannot be planned. */
    public List<Plan.Rollup> rollups(Star star, Consumer<AshlarException> failures) {
        return plans(List.of(star), failures).stream()
                .flatMap(Plans::walk)
                .filter(plan -> plan instanceof Plan.Rollup rollup && rollup.rows() instanceof Plan.Facts)
                .map(Plan.Rollup.class::cast)
                .toList();
    }

    private List<Plan> plans(List<Star> stars, Consumer<AshlarException> failures) {
        SqlPlanner planner = SqlPlanner.forModel(stars);
        List<Plan> plans = new ArrayList<>();
        for (ParsedStatement statement : ParsedStatement.script(script)) {
            try {
                plans.add(planner.plan(statement, TableName.DEFAULT_SCHEMA, List.of())
                        .plan());
            } catch (AshlarException e) {
                failures.accept(e);
            }
        }
        return plans;
    }

    private static void addTables(@Nullable SqlNode from, List<List<String>> named) {
        if (from instanceof SqlIdentifier name) {
            named.add(name.names);
        } else if (from instanceof SqlJoin join) {
            addTables(join.getLeft(), named);
            addTables(join.getRight(), named);
        } else if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
            addTables(call.operand(0), named);
        }
    }

    /** Follows the columns of one plan from the tables up to the joins. */
    private static final class ColumnLineage {
        private final Map<String, TableName> tables;
        private final Map<List<Read>, List<List<String>>> equalities = new LinkedHashMap<>();
        private int reads;

        ColumnLineage(Map<String, TableName> tables) {
            this.tables = tables;
        }

        List<Joining> joins(Plan plan) {
            origins(plan);
            return equalities.entrySet().stream()
                    .map(pairs -> new Joining(
                            pairs.getKey().get(0).table(),
                            pairs.getValue().stream().map(pair -> pair.get(0)).toList(),
                            pairs.getKey().get(1).table(),
                            pairs.getValue().stream().map(pair -> pair.get(1)).toList()))
                    .toList();
        }

        /** For each of the plan's columns, the table's column that it is, if it is one. */
        private List<Optional<Origin>> origins(Plan plan) {
            List<Optional<Origin>> below = new ArrayList<>();
            plan.inputs().forEach(input -> below.addAll(origins(input)));
            Stream<Optional<Origin>> known = Stream.empty();
            if (plan instanceof Plan.Select select) {
                known = stored(select.rows(), select.columns());
            } else if (plan instanceof Plan.Rollup rollup) {
                known = stored(rollup.rows(), rollup.keys());
            } else if (plan instanceof Plan.Project project) {
                known = project.columns().stream().map(column -> origin(column, below));
            } else if (plan instanceof Plan.Aggregate aggregate) {
                known = aggregate.keys().stream().map(key -> origin(key, below));
            } else if (plan instanceof InnerJoinOperator joins) {
                joins.terms().forEach(term -> note(term, below));
                known = joins.outputs().stream().map(column -> origin(column, below));
            } else if (plan instanceof HashJoinOperator join) {
                Exprs.conjuncts(join.condition()).forEach(term -> note(term, below));
                known = below.stream();
            } else if (plan instanceof Plan.Filter || plan instanceof Plan.Sort || plan instanceof SharedPlan) {
                known = below.stream();
            }
            return InputExprs.concat(
                            known.toList(), Collections.nCopies(InputExprs.width(plan), Optional.<Origin>empty()))
                    .subList(0, InputExprs.width(plan));
        }

        private Stream<Optional<Origin>> stored(Plan.Rows rows, List<Expr> columns) {
            Optional<Read> read = Optional.ofNullable(
                            rows instanceof Plan.Facts facts ? tables.get(facts.model()) : null)
                    .map(table -> new Read(reads++, table));
            return columns.stream()
                    .map(expr -> ExprPatterns.nonNullValue(expr) instanceof Expr.Column column
                            ? read.map(from -> new Origin(from, column.name()))
                            : Optional.empty());
        }

        private void note(Expr term, List<Optional<Origin>> columns) {
            if (ExprPatterns.is(term, Op.EQUAL)) {
                List<Origin> sides = term.args().stream()
                        .flatMap(side -> origin(side, columns).stream())
                        .sorted((left, right) ->
                                left.read().number() - right.read().number())
                        .toList();
                if (sides.size() == 2
                        && !sides.get(0).read().equals(sides.get(1).read())) {
                    equalities
                            .computeIfAbsent(sides.stream().map(Origin::read).toList(), unused -> new ArrayList<>())
                            .add(sides.stream().map(Origin::column).toList());
                }
            }
        }

        private static Optional<Origin> origin(Expr expr, List<Optional<Origin>> columns) {
            return ExprPatterns.nonNullValue(expr) instanceof Expr.Input input
                    ? columns.get(input.index())
                    : Optional.empty();
        }
    }
}
