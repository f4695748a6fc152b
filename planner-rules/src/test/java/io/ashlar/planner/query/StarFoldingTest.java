package io.ashlar.planner.query;

import static io.ashlar.planner.query.Sales.plan;
import static io.ashlar.planner.query.Sales.reads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.engine.operator.SharedPlan;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What SQL reads of the stored rows. Reads are separated by {@code //}. */
class StarFoldingTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        SELECT s.name, SUM(qty) FROM orders JOIN stores s ON s.id = store_id GROUP BY 1 \
            => facts by [stores.name] [SUM(orders.qty)] where MATCHED(stores)
        SELECT r.name, COUNT(1) FROM regions r, stores s, orders o \
            WHERE r.country = s.country AND r.code = s.region AND o.store_id = s.id GROUP BY r.name \
            => facts by [region.name] [COUNT(*)] where MATCHED(region) & MATCHED(stores)
        SELECT h.name FROM orders o LEFT JOIN stores h ON h.id = o.home_id => facts select [home.name]
        SELECT s.name FROM stores s RIGHT JOIN orders o ON o.store_id = s.id AND s.country = 'x' \
            => facts select [CASE WHEN stores.country = 'x' THEN stores.name ELSE NULL END]
        SELECT r.name FROM orders o LEFT JOIN (stores s JOIN regions r \
            ON r.country = s.country AND r.code = s.region) ON s.id = o.store_id => facts select [region.name]
        SELECT r.name FROM orders o LEFT JOIN stores s ON s.id = o.store_id AND qty > 1 \
            LEFT JOIN regions r ON r.country = s.country AND r.code = s.region \
            => facts select [CASE WHEN orders.qty > 1 THEN region.name ELSE NULL END]
        SELECT k FROM orders LEFT JOIN (SELECT id, 1 k FROM stores) s ON s.id = store_id \
            => facts select [CASE WHEN MATCHED(stores) THEN 1 ELSE NULL END]
        SELECT a.name, b.name FROM orders JOIN stores a ON a.id = store_id JOIN stores b ON b.id = home_id \
            => facts select [stores.name, home.name] where MATCHED(home) & MATCHED(stores)
        SELECT COUNT(*) FROM orders, stores a, stores b WHERE a.id = b.id AND b.id = store_id \
            => facts by [] [COUNT(*)] where MATCHED(stores)
        SELECT COUNT(*) FROM (SELECT store_id id FROM orders) JOIN stores USING (id) \
            => facts by [] [COUNT(*)] where MATCHED(stores)
        SELECT id, COUNT(*) FROM stores JOIN (SELECT home_id id FROM orders) USING (id) WHERE id > 1 GROUP BY 1 \
            => facts by [CAST(home.id AS BIGINT)] [COUNT(*)] where MATCHED(home) & home.id > 1
        SELECT COUNT(*) FROM orders WHERE store_id IN (SELECT id FROM stores WHERE country = 'x') \
            => facts by [] [COUNT(*)] where MATCHED(stores) & stores.country = 'x'
        SELECT COUNT(*) FROM orders o WHERE NOT EXISTS (SELECT 1 FROM stores s WHERE s.id = o.store_id) \
            => facts by [] [COUNT(*)] where NOT (MATCHED(stores) IS TRUE)
        SELECT bulk, region_name, SUM(qty * price) FROM sales_cube GROUP BY 1, 2 \
            => facts by [orders.qty >= 10, region.name] [SUM(orders.price * orders.qty)]
        SELECT DISTINCT "USER" FROM default.Orders WHERE 3 < CAST(qty AS BIGINT) AND day = '2024-01-31'; \
            => facts by [orders.user] [] where orders.day = DATE '2024-01-31' & orders.qty > 3
        SELECT YEAR(day) AS day, SUM(qty) qty FROM orders GROUP BY YEAR(day) HAVING YEAR(day) > 1 AND SUM(qty) > 1 \
            => facts by [EXTRACT(YEAR FROM orders.day)] [SUM(orders.qty)] where EXTRACT(YEAR FROM orders.day) > 1
        """)
    void foldsAStarIntoOneRead(String sql, String expected) {
        assertThat(reads(plan(sql))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        SELECT s.name, SUM(price) FROM orders JOIN stores s ON s.id = qty GROUP BY 1 \
            => facts by [orders.qty] [SUM(orders.price)] // stores select [stores.id, stores.name]
        SELECT COUNT(*) FROM orders JOIN stores s ON s.id = store_id JOIN regions r ON r.code = s.region \
            => facts by [stores.region] [COUNT(*)] where MATCHED(stores) // regions select [regions.code]
        SELECT COUNT(*) FROM orders JOIN stores a ON a.id = store_id CROSS JOIN stores b \
            => facts by [] [COUNT(*)] where MATCHED(stores) // stores select []
        SELECT s.name, COUNT(*) FROM stores s LEFT JOIN orders ON s.id = store_id GROUP BY 1 \
            => stores select [stores.id, stores.name] // facts by [orders.store_id] [COUNT(*)]
        SELECT day, SUM(qty) FROM orders o JOIN (SELECT user u, SUM(price) FROM orders \
            GROUP BY 1 ORDER BY 2 DESC LIMIT 5) t ON o.user = t.u GROUP BY 1 \
            => facts by [orders.user, orders.day] [SUM(orders.qty)] // facts by [orders.user] [SUM(orders.price)]
        SELECT COUNT(DISTINCT day) FROM orders o JOIN (SELECT user u FROM orders GROUP BY 1 LIMIT 5) t ON o.user = t.u \
            => facts by [orders.user, orders.day] [] // facts by [orders.user] []
        SELECT COUNT(DISTINCT user) FROM orders o JOIN (SELECT day d FROM orders GROUP BY 1 LIMIT 5) t ON o.day = t.d \
            => facts by [orders.day] [] // facts by [] [COUNT(DISTINCT orders.user)] where ?1 & orders.day IN (?0)
        SELECT user, STDDEV(qty), MIN(s) FROM orders JOIN (SELECT user u, MAX(day) s FROM orders GROUP BY 1) t \
            ON user = u OR (user IS NULL AND u IS NULL) GROUP BY 1 \
            => facts by [orders.user] [STDDEV_SAMP(orders.qty)] // facts by [orders.user] [MAX(orders.day)]
        SELECT SUM(qty) FROM orders WHERE day = (SELECT MAX(day) FROM orders) \
            => facts by [] [MAX(orders.day)] // facts by [] [SUM(orders.qty)] where orders.day = ?0
        SELECT (SELECT SUM(qty) FROM orders o WHERE o.store_id = s.id) FROM stores s \
            => stores select [stores.id] // facts by [orders.store_id] [SUM(orders.qty)]
        SELECT day, STDDEV(qty) FROM orders GROUP BY ROLLUP (day) \
            => facts by [orders.day] [STDDEV_SAMP(orders.qty)] // facts by [] [STDDEV_SAMP(orders.qty)]
        SELECT SUM(q) FROM (SELECT qty q FROM orders UNION ALL SELECT store_id FROM orders) WHERE q > 1 \
            => facts by [] [SUM(orders.qty)] where orders.qty > 1 // facts by [] [SUM(orders.store_id)] where orders.store_id > 1
        SELECT r FROM (SELECT user, RANK() OVER (PARTITION BY user ORDER BY SUM(qty)) r, MAX(price) \
            FROM orders GROUP BY user, day) WHERE user = 'a' AND r < 3 \
            => facts by [orders.user, orders.day] [SUM(orders.qty)] where orders.user = 'a'
        SELECT COUNT(*) FROM (SELECT user FROM orders LIMIT 5) WHERE user = 'a' => facts select [orders.user]
        SELECT DISTINCT user FROM orders WHERE RAND() < 0.5 => facts select [orders.user]
        """)
    void foldsEachBranchAsFarAsIsRight(String sql, String expected) {
        assertThat(reads(plan(sql)).replace("\n", " // ")).isEqualTo(expected);
    }

    @Test
    void aRollupAddsUpItsTotalFromTheOneReadOfItsGroups() {
        Plan plan = plan("SELECT day, SUM(qty) FROM orders GROUP BY ROLLUP (day)");
        List<Plan> shared =
                Plans.walk(plan).filter(SharedPlan.class::isInstance).toList();
        assertThat(shared).hasSize(2).containsOnly(shared.get(0));
        assertThat(reads(shared.get(0))).isEqualTo("facts by [orders.day] [SUM(orders.qty)]");
        assertThat(reads(plan).lines()).hasSize(2);
    }

    @Test
    void keepsTypedParametersBare() {
        Plan plan = plan(
                "SELECT COUNT(*) FROM orders WHERE ? > qty AND day IN (?) AND day >= ?",
                SqlType.decimal(2, 1),
                SqlType.VARCHAR,
                SqlType.VARCHAR);
        assertThat(reads(plan))
                .endsWith("where orders.day >= CAST(?2 AS TIMESTAMP) & orders.day IN (?1) & orders.qty < ?0");
    }

    @Test
    void infersParametersAndDescribesColumns() {
        QueryPlan query =
                Sales.PLANNER.plan("SELECT ?, qty AS n FROM orders WHERE day < ? LIMIT ?", "default", List.of());
        assertThat(query.parameters()).containsExactly(SqlType.VARCHAR, SqlType.DATE, SqlType.BIGINT);
        assertThat(query.columns().get(1))
                .isEqualTo(new QueryPlan.ResultColumn(
                        "n", SqlType.INTEGER, true, new TableName("default", "orders"), "qty"));
        assertThat(query.cacheable()).isTrue();
        assertThat(Sales.PLANNER
                        .plan("SELECT CURRENT_DATE", "default", List.of())
                        .cacheable())
                .isFalse();
    }

    @Test
    void givesAModelTheTreesOfAQuery() {
        Plan.Rollup rollup = (Plan.Rollup)
                plan("SELECT DATE_TRUNC('month', day), SUM(price * qty * (3 - 1)) FROM orders GROUP BY 1");
        assertThat(rollup.keys()).containsExactly(Sales.MODEL.scalar("FLOOR(orders.day TO MONTH)"));
        assertThat(rollup.calls()).containsExactly(Sales.MODEL.aggregate("SUM(2 * (orders.qty * orders.price))"));
        assertThat(ModelExpressionTyper.rollups(
                        Sales.STAR, "SELECT ';' FROM stores; -- a; b\nSELECT SUM(qty) FROM orders;"))
                .hasSize(1);
        for (String sql :
                List.of("SUM(qty)", "RAND()", "CURRENT_DATE", "(SELECT MAX(qty) FROM orders)", "1 FROM stores")) {
            assertThatThrownBy(() -> Sales.MODEL.scalar(sql)).as(sql).isInstanceOf(AshlarException.class);
        }
    }

    @Test
    void keepsLongChainsFlat() {
        String chain = IntStream.range(0, 3000).mapToObj(i -> "qty = " + i).collect(Collectors.joining(" OR "));
        Plan.Rollup rollup = (Plan.Rollup) plan("SELECT COUNT(*) FROM orders WHERE " + chain);
        assertThat(((Expr.Call) rollup.filter()).op()).isEqualTo(Op.IN);
        assertThat(rollup.filter().args()).hasSize(3001);
    }
}
