package io.ashlar.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.manager.access.Role;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.server.access.AccessNames;
import io.ashlar.server.access.UserId;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.JsonQueryResult;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.query.QueryRecord;
import io.ashlar.server.query.QuerySession;
import io.ashlar.server.query.RunningQuery;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.ScanRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Running SQL, and the queries that run and ran. */
record QueryRoutes(ServerContext server) {
    private static final String VIA = "rest";
    private static final Pattern ID = Pattern.compile("[\\w-]{8,64}");

    /**
     * @param parameters one for each {@code ?}: a JSON value, or {@code {"type": "DATE", "value": "2024-01-31"}}
     * @param id of the caller's choosing, by which to cancel it
     * @param numbersAsText for a reader, such as JavaScript, that would round a BIGINT or a DECIMAL
     */
    record Query(
            String sql,
            @Nullable ArrayNode parameters,
            @Nullable String schema,
            @Nullable Long maxRows,
            @Nullable Long timeoutMillis,
            @Nullable String id,
            boolean numbersAsText) {
        Query {
            if ((maxRows != null && maxRows < 1) || (timeoutMillis != null && timeoutMillis < 1)) {
                throw RequestErrors.bad("'maxRows' and 'timeoutMillis' must be above 0.");
            }
            if (id != null && !ID.matcher(id).matches()) {
                throw RequestErrors.bad("An 'id' has 8 to 64 letters, digits, _ and -.");
            }
        }

        String schemaOrDefault() {
            return Objects.requireNonNullElse(schema, TableName.DEFAULT_SCHEMA);
        }
    }

    record Column(String name, SqlType type, boolean nullable) {
        static List<Column> of(List<QueryPlan.ResultColumn> columns) {
            return columns.stream()
                    .map(column -> new Column(column.label(), column.type(), column.nullable()))
                    .toList();
        }
    }

    /** @param truncated whether {@code maxRows} left rows out */
    record Answer(
            List<Column> columns,
            List<List<JsonNode>> rows,
            boolean truncated,
            String id,
            double millis,
            List<ScanRecord> scans) {}

    record Explained(List<Column> columns, List<String> plan) {}

    record Described(List<Column> columns, List<SqlType> parameters) {}

    /** @param dimensions of a cube, with {@code measures} */
    record TableInfo(
            String schema,
            String name,
            VisibleTable.Kind kind,
            List<Table.Field> columns,
            List<String> dimensions,
            List<VisibleTable.TableMeasure> measures) {}

    void add(Routes routes) {
        routes.get(
                        "/projects/{project}/tables",
                        RequiredAccess.QUERY,
                        "The tables and columns that the caller's SQL can read.")
                .lists(
                        TableInfo.class,
                        call -> session(call).tables().stream()
                                .map(table -> new TableInfo(
                                        table.name().schema(),
                                        table.name().name(),
                                        table.kind(),
                                        table.fields(),
                                        table.dimensions(),
                                        table.measures()))
                                .toList());
        routes.post("/projects/{project}/query", RequiredAccess.QUERY, "Runs a query, and answers in JSON.")
                .reads(Query.class)
                .unaudited()
                .writes(Answer.class, this::json);
        routes.post(
                        "/projects/{project}/query/csv",
                        RequiredAccess.QUERY,
                        "Runs a query, and streams CSV of any length.")
                .reads(Query.class)
                .parameter("verbatim", "true: put no ' before text that a spreadsheet would take for a formula.")
                .parameter("bom", "true: start with the byte-order mark by which Excel knows UTF-8.")
                .unaudited()
                .streams("text/csv; charset=utf-8", this::csv);
        routes.post(
                        "/projects/{project}/query/explain",
                        RequiredAccess.QUERY,
                        "Says which cuboids would answer a query, or why none would.")
                .reads(Query.class)
                .unaudited()
                .answers(Explained.class, this::explain);
        routes.post(
                        "/projects/{project}/query/describe",
                        RequiredAccess.QUERY,
                        "Checks a query without running it, and gives its columns and parameters.")
                .reads(Query.class)
                .unaudited()
                .answers(Described.class, call -> describe(call, call.body(Query.class)));
        routes.get(
                        "/projects/{project}/queries/running",
                        RequiredAccess.QUERY,
                        "The caller's queries that are running on this server. The role admin sees everyone's.")
                .lists(
                        QueryRecord.class,
                        call -> visible(call, server.queries()::running).toList());
        routes.delete("/projects/{project}/queries/running/{id}", RequiredAccess.QUERY, "Cancels one of those.")
                .does(call -> server.queries()
                        .cancel(visible(call, server.queries()::running)
                                .map(QueryRecord::id)
                                .filter(call.path("id")::equals)
                                .findAny()
                                .orElseThrow(() -> RequestErrors.notFound("running query", call.path("id")))));
        routes.get(
                        "/projects/{project}/queries/history",
                        RequiredAccess.QUERY,
                        "The caller's latest queries on this server, with what they read. The role admin sees everyone's.")
                .parameter("user", "Only this user's.")
                .parameter("slowerThan", "Only those that took at least so many milliseconds.")
                .parameter("limit", "At most so many. Default: 100.")
                .lists(QueryRecord.class, this::history);
    }

    private void json(ApiCall call) throws IOException {
        Query query = call.body(Query.class);
        JsonQueryResult answer =
                new JsonQueryResult(server.limits(), Objects.requireNonNullElse(query.maxRows(), Long.MAX_VALUE));
        JsonGenerator json = answer.json();
        QuerySession session = session(call);
        QueryControl control = control(session, query);
        try (RunningQuery running = start(session, query, query.sql(), answer.rowsToRead(), control)) {
            json.writeObjectField("columns", Column.of(running.result().columns()));
            boolean truncated = answer.rows(
                    "rows",
                    running,
                    control,
                    (batch, row) -> CellFormatter.writeRow(batch, row, query.numbersAsText(), json));
            QueryRecord record = shown(call, running.record());
            json.writeBooleanField("truncated", truncated);
            json.writeStringField("id", record.id());
            json.writeNumberField("millis", record.millis());
            json.writeObjectField("scans", record.scans());
            answer.send(call, session, running);
        }
    }

    private void csv(ApiCall call) throws IOException {
        Query query = call.body(Query.class);
        boolean verbatim = call.flag("verbatim");
        if (call.flag("bom")) {
            call.output().write("\uFEFF".getBytes(UTF_8));
        }
        QuerySession session = session(call);
        try (RunningQuery running = start(
                session,
                query,
                query.sql(),
                Objects.requireNonNullElse(query.maxRows(), 0L),
                control(session, query))) {
            call.response()
                    .getHeaders()
                    .put("Content-Disposition", "attachment; filename=\"query.csv\"")
                    .put("X-Query-Id", running.record().id());
            try {
                CellFormatter.writeCsv(running.result(), verbatim, call.output());
            } catch (UncheckedIOException e) {
                throw running.fail(RequestErrors.clientGone());
            }
        }
    }

    private Explained explain(ApiCall call) throws IOException {
        Query query = call.body(Query.class);
        // The caller's own text is checked first, so that an error points into it.
        Described described = describe(call, query);
        QuerySession session = session(call);
        List<String> lines = new ArrayList<>();
        start(session, query, "EXPLAIN PLAN FOR " + query.sql(), 0, control(session, query))
                .drain(batch -> batch.column(0)
                        .toList()
                        .forEach(text -> String.valueOf(text).lines().forEach(lines::add)));
        return new Explained(described.columns(), lines);
    }

    private Described describe(ApiCall call, Query query) {
        QueryPlan plan = session(call).describe(query.sql(), query.schemaOrDefault());
        return new Described(Column.of(plan.columns()), plan.parameters());
    }

    private List<QueryRecord> history(ApiCall call) {
        Optional<String> user = call.parameter("user").map(AccessNames::canonical);
        int millis = call.number("slowerThan", 0, Integer.MAX_VALUE);
        return visible(call, server.queries()::history)
                .filter(query -> query.millis() >= millis && user.stream().allMatch(query.user()::equals))
                .limit(call.number("limit", 100, 10_000))
                .toList();
    }

    private static Stream<QueryRecord> visible(
            ApiCall call, BiFunction<String, Predicate<UserId>, List<QueryRecord>> queries) {
        return queries
                .apply(
                        call.project(),
                        user -> call.rights().role() == Role.ADMIN
                                || user.equals(call.caller().id()))
                .stream()
                .map(query -> shown(call, query));
    }

    /** Which cuboid was read, and how much of it, depends on the rows that rules hide. */
    private static QueryRecord shown(ApiCall call, QueryRecord query) {
        return call.rights().restricted() ? query.withoutScans() : query;
    }

    private QuerySession session(ApiCall call) {
        return server.queries().open(call.caller(), call.project(), VIA);
    }

    private static QueryControl control(QuerySession session, Query query) {
        return session.control(Duration.ofMillis(Objects.requireNonNullElse(query.timeoutMillis(), 0L)));
    }

    private static RunningQuery start(
            QuerySession session, Query query, String sql, long maxRows, QueryControl control) {
        List<Expr.Literal> arguments = query.parameters() == null
                ? List.of()
                : query.parameters().valueStream().map(CellFormatter::literal).toList();
        return session.execute(
                Objects.requireNonNullElseGet(query.id(), QuerySession::newId),
                sql,
                arguments,
                query.schemaOrDefault(),
                maxRows,
                control);
    }
}
