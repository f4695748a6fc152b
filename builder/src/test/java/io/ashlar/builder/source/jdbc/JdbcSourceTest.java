package io.ashlar.builder.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.builder.source.ColumnConstraint;
import io.ashlar.builder.source.hive.HiveSource;
import io.ashlar.builder.table.PushedDownScan;
import io.ashlar.builder.table.SourceFixture;
import io.ashlar.builder.table.SourceRegistry;
import io.ashlar.builder.table.SourceSurvey;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.scan.SourceScan;
import io.ashlar.storage.vector.Batch;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against Derby, which comes with Spark's Hive support. */
class JdbcSourceTest extends SourceFixture {
    private static final String URL = "jdbc:derby:memory:sources";
    private static final Expr.Column DAY = new Expr.Column("t", "SOLD", SqlType.DATE);

    private String url = URL;

    @BeforeAll
    static void create() throws SQLException {
        System.setProperty("derby.stream.error.file", "target/derby.log");
        sql(
                "CREATE TABLE kinds (i INT, d DECIMAL(20,2), r REAL, b BOOLEAN, s VARCHAR(9), sold DATE, stamp TIMESTAMP, t TIME, picture BLOB)",
                "INSERT INTO kinds VALUES (1, 123456789012345678.90, 0.5, TRUE, 'a,\t''é', '2024-02-29', '2024-01-10 02:30:00.125', '23:59:59', NULL)",
                "INSERT INTO kinds (i) VALUES (NULL)",
                "CREATE TABLE fine (stamp TIMESTAMP)",
                "INSERT INTO fine VALUES ('2024-01-01 00:00:00.000123')",
                "CREATE TABLE \"odd\"\" name\" (\"a\"\"; b\" INT)",
                "INSERT INTO \"odd\"\" name\" VALUES (7)",
                "CREATE TABLE days (id INT, sold DATE)",
                "INSERT INTO days VALUES (1, '2024-01-01'), (2, '2024-01-02'), (50, '2024-01-02'), (NULL, '2024-01-03'), (99, NULL)");
    }

    @Override
    public Source source(Path table) {
        Map<String, String> all = new HashMap<>(options);
        all.put("table", table.toString());
        return new Source(Source.JDBC, url, all);
    }

    @Test
    void keepsTypesAndValues() {
        assertRefused(Path.of("kinds")).contains("PICTURE", "BLOB cannot be stored", "exclude");
        excluded.add("picture");

        assertThat(types(Path.of("app.Kinds")))
                .containsExactly(
                        "I INTEGER",
                        "D DECIMAL(20,2)",
                        "R REAL",
                        "B BOOLEAN",
                        "S VARCHAR",
                        "SOLD DATE",
                        "STAMP TIMESTAMP",
                        "T TIME");
        assertThat(rows(Path.of("kinds")))
                .containsExactly(
                        "1|123456789012345678.90|0.5|TRUE|a,\t'é|2024-02-29|2024-01-10 02:30:00.125|23:59:59",
                        "NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "silent"})
    void readsThroughADriverThatHasNoTransactions(String driver) {
        url = URL.replace("derby", driver);
        assertThat(rows(Path.of("odd\" name"))).containsExactly("7");
    }

    @Test
    void dropsThePaddingOfAChar() throws SQLException {
        sql("CREATE TABLE modes (c CHAR(6), v VARCHAR(6))", "INSERT INTO modes VALUES (' AIR', 'AIR ')");
        assertThat(rows(Path.of("modes"))).containsExactly(" AIR|AIR ");

        spark().sql("CREATE TABLE modes (c CHAR(6), v VARCHAR(6)) USING parquet LOCATION '%s'".formatted(folder));
        try {
            spark().sql("INSERT INTO modes VALUES (' AIR', 'AIR ')");
            Dataset<Row> modes = spark().table("modes");
            assertThat(modes.select(HiveSource.unpadded(modes, "c"), HiveSource.unpadded(modes, "v"))
                            .head()
                            .mkString("|"))
                    .isEqualTo(" AIR|AIR ");
        } finally {
            spark().sql("DROP TABLE modes");
        }
    }

    @Test
    void dropsMicrosecondsOnlyWhenAsked() {
        assertRefused(Path.of("fine")).contains("APP.FINE", "STAMP", "truncateTimestamps");
        options.put("truncateTimestamps", "true");
        assertThat(rows(Path.of("fine"))).containsExactly("2024-01-01 00:00:00");
    }

    @Test
    void takesANameForANameAndNeverForSql() {
        assertThat(rows(Path.of("odd\" name"))).containsExactly("7");
        assertRefused(Path.of("days WHERE 1 = 0")).contains("has no table");
        assertThat(SourceRegistry.fingerprint(source(Path.of("gone")))).isEmpty();
        options.put("splitBy", "id) FROM days --");
        assertRefused(Path.of("days")).contains("has no column");
    }

    @Test
    void readsOverOneConnectionWhereSeveralCouldNotShareASnapshot() {
        options.put("splitBy", "id");
        assertThat(SourceRegistry.read(spark(), table(Path.of("days"))).getNumPartitions())
                .isEqualTo(1);
        assertThat(rows(Path.of("days")))
                .containsExactlyInAnyOrder(
                        "1|2024-01-01", "2|2024-01-02", "50|2024-01-02", "NULL|2024-01-03", "99|NULL");
    }

    @Test
    void fetchesOnlyTheRangesAndValuesAskedFor() {
        Star star = star("days");
        LocalDateTime second = LocalDateTime.of(2024, 1, 2, 0, 0);

        assertThat(fetched(
                        star,
                        ColumnConstraint.of(
                                star, List.of(new PartitionRange(second, second.plusDays(1), true, false)))))
                .isEqualTo(2);
        assertThat(fetched(
                        star,
                        ColumnConstraint.of(star, List.of(new PartitionRange(second.plusHours(5), null, true, true)))))
                .isEqualTo(4);
        assertThat(fetched(star, ColumnConstraint.of(star, List.of(PartitionRange.NULLS))))
                .isEqualTo(1);
        assertThat(fetched(star, ColumnConstraint.of(star, List.of(PartitionRange.ALL))))
                .isEqualTo(5);
        Expr large = Exprs.predicate(
                Op.LESS, new Expr.Literal(10L, SqlType.INTEGER), new Expr.Column("t", "ID", SqlType.INTEGER));
        assertThat(fetched(star, ColumnConstraint.of(large, "t"))).isEqualTo(2);
    }

    @Test
    void findsTheDayOnWhichARowChanged() throws SQLException {
        sql("CREATE TABLE edited (id INT, sold DATE)", "INSERT INTO edited SELECT * FROM days");
        List<SourceFile> before = SourceSurvey.of(SourceFixture::spark, star("edited"), List.of());
        Optional<String> fingerprint = SourceRegistry.fingerprint(source(Path.of("edited")));

        sql("UPDATE edited SET id = 3 WHERE id = 2");

        assertThat(SourceSurvey.of(SourceFixture::spark, star("edited"), before))
                .filteredOn(day -> !before.contains(day))
                .map(SourceFile::path)
                .containsExactly("2024-01-02");
        assertThat(SourceRegistry.fingerprint(source(Path.of("edited")))).isNotEqualTo(fingerprint);
    }

    @Test
    void goesByTheTimesOfChangeInADatabaseWhoseSqlIsNotKnown() throws SQLException {
        sql(
                "CREATE TABLE timed (id INT, sold DATE, changed TIMESTAMP)",
                "INSERT INTO timed SELECT days.*, TIMESTAMP('2024-05-01 00:00:00') FROM days");
        options.put("changedAt", "changed");
        List<SourceFile> before = SourceSurvey.of(SourceFixture::spark, star("timed"), List.of());
        Optional<String> fingerprint = SourceRegistry.fingerprint(source(Path.of("timed")));

        sql("UPDATE timed SET changed = '2024-05-01 00:00:00.000000001' WHERE id = 2");

        assertThat(SourceSurvey.of(SourceFixture::spark, star("timed"), before))
                .filteredOn(day -> !before.contains(day))
                .map(day -> day.path() + " " + day.rows())
                .containsExactly("2024-01-02 2");
        assertThat(SourceRegistry.fingerprint(source(Path.of("timed")))).isNotEqualTo(fingerprint);
    }

    @Test
    void keepsTheValuesOfVariablesOutOfFailures() {
        // Derby quotes the database's name when it finds none.
        assertThatThrownBy(() -> SourceRegistry.tables(new Source(Source.JDBC, "jdbc:derby:memory:${HOME}", Map.of())))
                .hasMessageContaining("not found")
                .hasMessageNotContaining(System.getenv("HOME"))
                .hasNoCause();
        assertThatThrownBy(() ->
                        SourceRegistry.tables(new Source(Source.JDBC, URL, Map.of("password", "${NO_SUCH_SECRET}"))))
                .hasMessageContaining("NO_SUCH_SECRET is not set");
        assertThatThrownBy(() -> SourceRegistry.tables(new Source(Source.JDBC, "jdbc:nothing:x", Map.of())))
                .hasMessageContaining("spark.jars");
    }

    @Test
    void aPushedScanSeesAPurgeAtOnce() throws SQLException {
        sql(
                "CREATE TABLE purged (id INT, sold DATE)",
                "INSERT INTO purged VALUES (1, '2024-01-01'), (2, '2024-01-02'), (3, '2024-02-01')");
        StoreHandle.openOrCreate(folder.toString()).close();
        Star dated = star("purged");
        List<SourceFile> files = SourceSurvey.of(SourceFixture::spark, dated, List.of());
        SourceScan january = ids(dated, month(1), 2, files);
        SourceScan whole = ids(Star.of(dated.fact()), PartitionRange.ALL, 3, List.of());
        assertThat(pushed(january)).containsExactly(1L, 2L);
        assertThat(pushed(whole)).hasSize(3);

        sql("DELETE FROM purged WHERE id = 1");
        assertThatThrownBy(() -> pushed(whole)).hasMessageContaining("no longer has all the rows");
        sql("INSERT INTO purged VALUES (4, '2024-01-02')");
        assertThatThrownBy(() -> pushed(january)).hasMessageContaining("no longer has all the rows");
        assertThat(pushed(ids(dated, month(2), 1, files))).containsExactly(3L);
    }

    private static PartitionRange month(int month) {
        LocalDate first = LocalDate.of(2024, month, 1);
        return new PartitionRange(first.atStartOfDay(), first.plusMonths(1).atStartOfDay(), true, false);
    }

    private SourceScan ids(Star star, PartitionRange range, long rows, List<SourceFile> files) {
        return new SourceScan(
                folder.toString(),
                star,
                List.of(),
                List.of(new SourceScan.Built(range, rows)),
                files,
                Expr.Literal.TRUE,
                List.of(new Expr.Column("t", "ID", SqlType.INTEGER)),
                null);
    }

    private static List<Object> pushed(SourceScan scan) {
        return BlockCodec.decode(
                        ByteBuffer.wrap(PushedDownScan.run(spark(), scan).rows()), scan.types())
                .column(0)
                .toList();
    }

    private Star star(String name) {
        return new Star(
                "m",
                List.of(table(Path.of(name))),
                List.of(),
                Expr.Literal.TRUE,
                new Partitioning(DAY, null),
                List.of(),
                true,
                false);
    }

    private static int fetched(Star star, List<ColumnConstraint> limits) {
        return SourceRegistry.read(spark(), star.fact(), part -> true, limits)
                .map(Batch::size)
                .fold(0, Integer::sum);
    }

    private static void sql(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(URL + ";create=true");
                Statement statement = connection.createStatement()) {
            for (String text : statements) {
                statement.execute(text);
            }
        }
    }
}
