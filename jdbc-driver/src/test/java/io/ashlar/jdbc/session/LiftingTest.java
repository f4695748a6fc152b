package io.ashlar.jdbc.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.planner.cache.ParameterizedSql;
import io.ashlar.planner.cache.SqlScript;
import io.ashlar.planner.query.EmbeddedPushDown;
import io.ashlar.planner.query.SqlPlanner;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.metadata.Project;
import io.ashlar.testkit.Mutations;
import io.ashlar.testkit.StoredSamples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A statement means the same with its constants lifted out, as the plan cache has it, and as it was written. */
class LiftingTest {
    private static final List<String> STATEMENTS = List.of(
            "SELECT COUNT(*), SUM(qty) FROM orders WHERE qty > 1 AND price <= 2.50 OR buyer = 'ann'",
            "SELECT buyer FROM orders WHERE qty BETWEEN 1 AND 5 AND NOT (code IN ('9', '10') OR weight < -1e0)",
            "SELECT qty FROM orders WHERE \"day\" >= DATE '2024-01-06' AND \"at\" < TIMESTAMP '2024-02-01 00:00:00'",
            "SELECT city, COUNT(*) FROM orders LEFT JOIN stores ON store = id AND boss <> 'Bo' GROUP BY city HAVING COUNT(*) > 1",
            "SELECT qty > 1, COUNT(*) FILTER (WHERE price > 1) FROM orders WHERE huge NOT IN (1, 2.0, NULL) GROUP BY qty > 1 HAVING qty > 1",
            "SELECT code FROM orders WHERE buyer LIKE 'a%' ESCAPE '!' OR qty IN (SELECT id FROM stores WHERE id = 2) -- = 3",
            "SELECT qty FROM orders WHERE CASE WHEN qty = 1 THEN 'x' ELSE buyer END = 'x' UNION ALL SELECT 1 FROM stores WHERE 2 = 2",
            "SELECT weight FROM orders /* = 'a */ WHERE paid = TRUE AND weight <> 0.5 AND (qty, code) <> (1, '9')");
    private static final List<String> CONSTANTS = List.of(
            "0",
            "-0",
            "1",
            "2",
            "5",
            "- 1",
            "+2",
            "007",
            "1.",
            ".5",
            "0.10",
            "2.500",
            "-0.0",
            "1e0",
            "5E-1",
            "1e400",
            "1e-400",
            "1.2.3",
            "2147483648",
            "-2147483648",
            "9223372036854775807",
            "-9223372036854775808",
            "9223372036854775808",
            "100000000000000000000000",
            "1" + "0".repeat(40),
            "0." + "0".repeat(40) + "1",
            "NULL",
            "TRUE",
            "''",
            "' '",
            "'ann'",
            "'ann '",
            "'zoë'",
            "'9'",
            "'10'",
            "' 5'",
            "'2.5'",
            "'true'",
            "'it''s'",
            "'a\\'",
            "'%'",
            "'_o_'",
            "'😀'",
            "'a'\n'nn'",
            "N'ann'",
            "E'a\\x6en'",
            "U&'\\0061nn'",
            "x'41'",
            "_UTF8'ann'",
            "'2024-01-06'",
            "'2024-01-06 11:00:00'",
            "DATE '2024-01-06'",
            "DATE'2024-01-06'",
            "DATE '2024-1-6'",
            "DATE '2024-02-30'",
            "DATE '1582-10-10'",
            "DATE '0000-01-01'",
            "TIMESTAMP '2024-01-05 10:00:00.125'",
            "TIMESTAMP '2024-01-05 10:00:00.1251'",
            "TIMESTAMP '2024-01-06'",
            "TIMESTAMP '2024-01-06 11:00:00 Z'",
            "TIME '11:00:00'",
            "INTERVAL '1' DAY");
    private static final List<String> COLUMNS =
            List.of("qty", "price", "huge", "weight", "buyer", "code", "paid", "\"day\"", "\"at\"");
    private static final List<String> SYNTAX = List.of(
            "=",
            "<>",
            "!=",
            "<",
            ">=",
            "<=>",
            "=>",
            "NOT",
            "AND",
            "OR",
            "IS NULL",
            "IS TRUE",
            "IS DISTINCT FROM",
            "LIKE",
            "IN",
            "BETWEEN",
            "SYMMETRIC",
            "(",
            ")",
            ",",
            "-",
            "+ 1",
            "|| 'n'",
            ":: INT",
            "DAY",
            "'",
            "\"",
            "`",
            "--",
            "//",
            "/*",
            "*/",
            "/**/",
            "/*+ a */",
            "\n",
            "\u00a0",
            ";");

    private static final Project SAMPLE =
            new Catalog(new LocalStoreProvider().open(StoredSamples.STORE), Project.DEFAULT).current();

    private final StoreHandle handle = StoreHandle.over(new LocalStoreProvider().open(StoredSamples.STORE), 1 << 24);
    private final SqlPlanner planner = new SqlPlanner(SAMPLE.stars(), AccessPolicy.OPEN);

    @Test
    void liftingChangesNoAnswer(@TempDir Path copy) throws IOException {
        // A session writes to the query log.
        PathUtils.copyDirectory(Path.of(StoredSamples.STORE), copy);
        try (Session session =
                Session.open(copy.toString(), Project.DEFAULT, AccessPolicy.OPEN, new EmbeddedPushDown())) {
            Mutations.run(150, random -> {
                String sql = mutate(random, Mutations.pick(random, STATEMENTS));
                Optional<List<String>> written = answer(() -> asWritten(sql));
                assertThat(answer(() -> session.execute(sql, List.of(), "default", 0, QueryControl.unlimited())))
                        .as(sql)
                        .isEqualTo(written);
                if (written.isEmpty()) {
                    throw new AshlarException(AshlarException.Code.BAD_QUERY, "Both refuse it.");
                }
            });
        }
    }

    @Test
    void anyTextIsLiftedOrRefused() {
        Mutations.run(20_000, random -> {
            byte[] text = Mutations.bytes(
                    random, mutate(random, Mutations.pick(random, STATEMENTS)).getBytes(UTF_8));
            String sql = new String(text, UTF_8);
            ParameterizedSql lifted = ParameterizedSql.of(sql, List.of());
            assertThat(SqlScript.parameters(lifted.text()))
                    .as(sql)
                    .isEqualTo(lifted.values().size());
            SqlScript.split(sql);
        });
    }

    private QueryResult asWritten(String sql) {
        QueryPlan plan = planner.plan(sql, "default", List.of());
        return new QueryResult(
                plan.columns(),
                PlanExecutor.open(plan.plan(), new QueryContext(handle, SAMPLE, List.of(), QueryControl.unlimited())));
    }

    /** The columns, then the rows in order of their text. Empty if it is refused. */
    private static Optional<List<String>> answer(Supplier<QueryResult> query) {
        try {
            QueryResult result = query.get();
            List<String> lines = new ArrayList<>();
            result.rows()
                    .drain(batch -> IntStream.range(0, batch.size())
                            .forEach(row -> lines.add(batch.columns().stream()
                                    .map(column -> column.get(row))
                                    .toList()
                                    .toString())));
            Collections.sort(lines);
            lines.add(
                    0,
                    result.columns().stream()
                            .map(column -> column.label() + " " + column.type())
                            .toList()
                            .toString());
            return Optional.of(lines);
        } catch (AshlarException e) {
            assertThat(e.code()).as(e.getMessage()).isNotEqualTo(AshlarException.Code.INTERNAL);
            return Optional.empty();
        }
    }

    /** Mostly a constant or a column for another, since few other changes leave a statement that runs. */
    private static String mutate(Random random, String statement) {
        String sql = statement;
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int kind = random.nextInt(6);
            String pattern = kind < 3
                    ? "(DATE |TIMESTAMP )?'[^']*'|\\b\\d[\\d.e]*"
                    : kind < 4 ? String.join("|", COLUMNS) : " |[<>=]+";
            List<MatchResult> places =
                    Pattern.compile(pattern).matcher(sql).results().toList();
            if (!places.isEmpty()) {
                MatchResult place = Mutations.pick(random, places);
                String blank = random.nextInt(8) == 0 ? "" : " ";
                sql = sql.substring(0, place.start())
                        + blank
                        + Mutations.pick(random, kind < 3 ? CONSTANTS : kind < 4 ? COLUMNS : SYNTAX)
                        + blank
                        + sql.substring(place.end());
            }
        }
        return sql;
    }
}
