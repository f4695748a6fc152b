package io.ashlar.planner.query;

import io.ashlar.engine.operator.ExplainOperator;
import io.ashlar.engine.operator.RedactedExplanation;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.planner.postgres.PgCatalog;
import io.ashlar.planner.postgres.QueryDialect;
import io.ashlar.planner.rules.RuleRunner;
import io.ashlar.planner.sql.CalciteErrors;
import io.ashlar.planner.sql.convert.RelConverter;
import io.ashlar.planner.sql.dialect.StatementClock;
import io.ashlar.planner.sql.parse.ParsedStatement;
import io.ashlar.planner.sql.postgres.PostgresLabels;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.planner.tables.SqlTable;
import io.ashlar.planner.tables.SqlTables;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelRoot;
import org.jspecify.annotations.Nullable;

/** Turns SQL into plans, for some models as one user sees them. Thread-safe. */
public final class SqlPlanner {

    private static final QueryPlan.ResultColumn PLAN =
            new QueryPlan.ResultColumn("PLAN", SqlType.VARCHAR, false, null, "PLAN");

    private final List<Star> stars;
    private final SqlTables tables;
    /** Row filters may read what the user may not. */
    private final SqlTables allTables;

    private final boolean restricted;
    private final boolean forModel;

    public SqlPlanner(List<Star> stars, AccessPolicy policy) {
        this(stars, policy, false);
    }

    /** Plans the expressions that a model is to store. */
    static SqlPlanner forModel(List<Star> stars) {
        return new SqlPlanner(stars, AccessPolicy.OPEN, true);
    }

    private SqlPlanner(List<Star> stars, AccessPolicy policy, boolean forModel) {
        this.forModel = forModel;
        this.restricted = !policy.equals(AccessPolicy.OPEN);
        this.stars = List.copyOf(stars);
        this.tables = new SqlTables(stars, policy);
        this.allTables = policy.rowFilters().isEmpty() ? tables : SqlTables.forRowFilters(stars);
    }

    /**
     * Plans one statement. Its {@code ?}s are numbered in order of appearance.
     *
     * @param parameters the type of each {@code ?}, which then acts as a literal of that type would; null to infer it
     *     from where it stands. The only candidate of an IN may be bound to a list.
     */
    public QueryPlan plan(String sql, String defaultSchema, List<@Nullable SqlType> parameters) {
        return plan(ParsedStatement.query(sql), defaultSchema, parameters);
    }

    public QueryPlan plan(String sql, String defaultSchema, List<@Nullable SqlType> parameters, QueryDialect dialect) {
        if (!dialect.postgres()) {
            return plan(sql, defaultSchema, parameters);
        }
        ParsedStatement statement = ParsedStatement.postgres(sql);
        PostgresLabels labels = CalciteErrors.guard(AshlarException.Code.BAD_QUERY, () -> PostgresLabels.of(statement));
        PgCatalog catalog = new PgCatalog(tables.all(), stars, defaultSchema, dialect);
        QueryPlan plan = plan(statement, new RelConverter(catalog), parameters);
        return new QueryPlan(
                plan.plan(), labels.relabel(plan.columns()), plan.parameters(), plan.cacheable() && !catalog.wasRead());
    }

    public List<VisibleTable> tables() {
        return tables.all().stream().map(SqlTable::description).toList();
    }

    /** Whether the policy hides a column, or has a valid row filter that reads it. */
    public boolean isRuled(TableName table, String column) {
        try {
            return tables.hides(table, column)
                    || Exprs.contains(
                            rowFilter(table, table.name(), new PlanBuilder(stars, 0), new StatementClock()),
                            part -> part instanceof Expr.Column read
                                    && read.name().equalsIgnoreCase(column));
        } catch (AshlarException invalid) {
            return false;
        }
    }

    QueryPlan plan(ParsedStatement statement, String defaultSchema, List<@Nullable SqlType> parameters) {
        return plan(statement, new RelConverter(tables.root(), defaultSchema), parameters);
    }

    private QueryPlan plan(ParsedStatement statement, RelConverter converter, List<@Nullable SqlType> parameters) {
        return CalciteErrors.guard(
                AshlarException.Code.BAD_QUERY, new SqlNameSuggestions(tables, statement.node()), () -> {
                    PlanBuilder builder = new PlanBuilder(stars, statement.parameters(), forModel);
                    StatementClock clock = new StatementClock();
                    RelRoot root = converter.convert(statement, parameters, clock);
                    Plan plan = builder.finish(
                            fold(root, builder, (table, alias) -> rowFilter(table, alias, builder, clock)));
                    List<SqlType> types = new ArrayList<>();
                    for (int i = 0; i < statement.parameters(); i++) {
                        SqlType given = i < parameters.size() ? parameters.get(i) : null;
                        types.add(given != null ? given : converter.inferredParameter(i));
                    }
                    return statement.explain() != ParsedStatement.Explain.NO
                            ? new QueryPlan(
                                    restricted
                                            ? RedactedExplanation.of(plan)
                                            : new ExplainOperator(
                                                    plan, statement.explain() == ParsedStatement.Explain.ANALYZE),
                                    List.of(PLAN),
                                    types,
                                    !clock.wasRead())
                            : new QueryPlan(plan, columns(root, plan, converter.origins()), types, !clock.wasRead());
                });
    }

    public static String quote(String... names) {
        return Stream.of(names)
                .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining("."));
    }

    private static Plan fold(RelRoot root, PlanBuilder builder, SqlTable.RowFilters filters) {
        Plan plan = new RuleRunner(
                        builder, table -> table.unwrapOrThrow(SqlTable.class).read(filters))
                .fold(root.rel);
        List<Expr> columns = InputExprs.of(plan);
        return builder.project(
                plan,
                root.fields.stream().map(field -> columns.get(field.getKey())).toList());
    }

    private Expr rowFilter(TableName table, String alias, PlanBuilder builder, StatementClock clock) {
        String sql = tables.rowFilter(table).orElse(null);
        if (sql == null) {
            return Expr.Literal.TRUE;
        }
        Plan plan;
        try {
            ParsedStatement statement = ParsedStatement.select(sql, quote(table.schema(), table.name()));
            plan = CalciteErrors.guard(
                    AshlarException.Code.BAD_QUERY,
                    () -> fold(
                            new RelConverter(allTables.root(), table.schema()).convert(statement, List.of(), clock),
                            builder,
                            SqlTable.RowFilters.NONE));
            if (statement.parameters() == 0
                    && plan instanceof Plan.Select select
                    && plan.types().equals(List.of(SqlType.BOOLEAN))) {
                return Exprs.replace(
                        select.columns().get(0),
                        part -> part instanceof Expr.Column column
                                        && column.alias().equals(table.name())
                                ? new Expr.Column(alias, column.name(), column.type())
                                : null);
            }
        } catch (AshlarException e) {
            throw badRowFilter(table, e);
        }
        throw badRowFilter(table, null);
    }

    /** The reason stays out of the message, since it may name what the user is not to see. */
    private static AshlarException badRowFilter(TableName table, @Nullable Throwable cause) {
        return new AshlarException(
                AshlarException.Code.BAD_ARGUMENT,
                "The row filter for table '%s' is not a valid condition on its columns. Ask an administrator to correct it."
                        .formatted(table),
                cause);
    }

    private static List<QueryPlan.ResultColumn> columns(RelRoot root, Plan plan, List<@Nullable List<String>> origins) {
        List<QueryPlan.ResultColumn> columns = new ArrayList<>();
        List<SqlType> types = plan.types();
        for (int i = 0; i < types.size(); i++) {
            String label = root.fields.get(i).getValue();
            List<String> origin = i < origins.size() ? origins.get(i) : null;
            columns.add(
                    origin != null && origin.size() == 3
                            ? new QueryPlan.ResultColumn(
                                    label,
                                    types.get(i),
                                    true,
                                    new TableName(origin.get(0), origin.get(1)),
                                    origin.get(2))
                            : new QueryPlan.ResultColumn(label, types.get(i), true, null, label));
        }
        return columns;
    }
}
