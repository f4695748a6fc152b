package io.ashlar.builder.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.builder.source.parquet.HiveParquetFormat;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnarSourceTest extends SourceFixture {
    private static final int JULIAN_1970 = 2_440_588;

    private Path parquet(String name, String fields, int rows, ObjIntConsumer<Group> fill) throws IOException {
        return parquet(name, MessageTypeParser.parseMessageType("message m {" + fields + "}"), rows, fill);
    }

    private Path parquet(String name, MessageType schema, int rows, ObjIntConsumer<Group> fill) throws IOException {
        Path file = folder.resolve(name);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withRowGroupRowCountLimit(10_000)
                .withDictionaryPageSize(20_000)
                .withPageRowCountLimit(1000)
                .build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(schema);
                fill.accept(group, row);
                writer.write(group);
            }
        }
        return file;
    }

    @ParameterizedTest
    @CsvSource({
        "parquet,false,INT96,1",
        "parquet,true,TIMESTAMP_MICROS,300",
        "parquet,false,TIMESTAMP_MILLIS,300",
        "parquet,true,INT96,300",
        "orc,false,INT96,300"
    })
    void readsWhatSparkWrites(String format, boolean legacy, String timestamps, int count) {
        SparkSession spark = spark().newSession();
        spark.conf().set("spark.sql.session.timeZone", "UTC");
        spark.conf().set("spark.sql.parquet.writeLegacyFormat", legacy);
        spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
        spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
        String values = """
                true b, -128Y t, -3S s, 7 i, -9223372036854775808L l, 1.5F f, -0.25D d, -1.25 small, -1234567890123.45 medium,
                -123456789012345678901234567.890 wide, 'é🏿' text, '' empty, DATE'1500-01-01' day, TIMESTAMP'1960-12-31 23:59:59.999' at
                """;
        spark.sql("SELECT v.* FROM range(0, %s, 1, 1) LEFT JOIN (SELECT %s) v ON id %% 2 = 0"
                        .formatted(2 * count, values))
                .write()
                .format(format)
                .mode("overwrite")
                .save(folder.toString());

        assertThat(types(folder))
                .containsExactly(
                        "b BOOLEAN",
                        "t TINYINT",
                        "s SMALLINT",
                        "i INTEGER",
                        "l BIGINT",
                        "f REAL",
                        "d DOUBLE",
                        "small DECIMAL(3,2)",
                        "medium DECIMAL(15,2)",
                        "wide DECIMAL(30,3)",
                        "text VARCHAR",
                        "empty VARCHAR",
                        "day DATE",
                        "at TIMESTAMP");
        assertThat(rows(folder).stream().collect(Collectors.groupingBy(row -> row, Collectors.summingInt(row -> 1))))
                .isEqualTo(Map.of(
                        "TRUE|-128|-3|7|-9223372036854775808|1.5|-0.25|-1.25|-1234567890123.45|-123456789012345678901234567.890|é🏿||1500-01-01|1960-12-31 23:59:59.999",
                        count,
                        String.join("|", Collections.nCopies(14, "NULL")),
                        count));
    }

    @ParameterizedTest
    @CsvSource({
        "LEGACY,INT96,America/Los_Angeles",
        "LEGACY,TIMESTAMP_MICROS,Asia/Shanghai",
        "LEGACY,TIMESTAMP_MILLIS,UTC",
        "CORRECTED,INT96,Asia/Shanghai"
    })
    void readsEitherOfSparksCalendars(String calendar, String timestamps, String zone) {
        SparkSession spark = spark().newSession();
        spark.conf().set("spark.sql.session.timeZone", zone);
        spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
        spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", calendar);
        spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", calendar);
        spark.sql("""
                SELECT DATE(day), TIMESTAMP(day || ' 12:00:00.5Z') AS instant, CAST(day AS TIMESTAMP_NTZ) AS local
                FROM VALUES ('0001-01-01'), ('1582-10-03'), ('1880-01-01'), ('2024-02-29'), (NULL) t(day)""").coalesce(1).write().mode("overwrite").parquet(folder.toString());

        assertThat(rows(folder))
                .containsExactly(
                        "0001-01-01|0001-01-01 12:00:00.5|0001-01-01 00:00:00",
                        "1582-10-03|1582-10-03 12:00:00.5|1582-10-03 00:00:00",
                        "1880-01-01|1880-01-01 12:00:00.5|1880-01-01 00:00:00",
                        "2024-02-29|2024-02-29 12:00:00.5|2024-02-29 00:00:00",
                        "NULL|NULL|NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "csv", "json"})
    void longTextsMakeSmallBatches(String format) {
        spark().sql("SELECT id, id || REPEAT('x', 1000000) AS page FROM range(0, 12, 1, 1)")
                .write()
                .format(format)
                .option("header", true)
                .mode("overwrite")
                .save(folder.toString());

        List<Integer> sizes =
                SourceRegistry.read(spark(), table(folder)).map(Batch::size).collect();
        assertThat(sizes).allMatch(size -> size <= 5);
        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(12);
    }

    @Test
    void keepsEachRowGroupsDictionaryApartAcrossSplits() throws IOException {
        // The second column outgrows its dictionary in the middle of each row group.
        IntFunction<String> few = row -> "g" + row / 10_000 + "-" + row % 7;
        IntFunction<String> many = row -> "v" + (row % 10_000 < 5000 ? row % 3 : row);
        Path file = parquet(
                "a b:[1].parquet",
                "required binary few (STRING); required binary many (STRING);",
                320_000,
                (group, row) -> group.append("few", few.apply(row)).append("many", many.apply(row)));

        assertThat(SourceRegistry.read(spark(), table(file)).getNumPartitions()).isEqualTo(2);
        assertThat(rows(file))
                .isEqualTo(IntStream.range(0, 320_000)
                        .mapToObj(row -> few.apply(row) + "|" + many.apply(row))
                        .toList());
    }

    @Test
    void readsUnsignedNumbersTimesAndUuids() throws IOException {
        Path file = parquet(
                "t.parquet",
                "required int32 a.b (INTEGER(8,false)); required int32 i (INTEGER(32,false)); required int64 l (INTEGER(64,false));"
                        + "required int64 t (TIME(MICROS,false)); required fixed_len_byte_array(16) u (UUID); required binary d (DECIMAL(5,1));",
                50,
                (group, row) -> group.append("a.b", 255)
                        .append("i", -1)
                        .append("l", -1L)
                        .append("t", 3_600_001_000L)
                        .append("u", Binary.fromString("0123456789abcdef"))
                        .append("d", Binary.fromConstantByteArray(new byte[] {-5})));
        assertThat(rows(file))
                .hasSize(50)
                .containsOnly(
                        "255|4294967295|18446744073709551615|01:00:00.001|30313233-3435-3637-3839-616263646566|-0.5");
    }

    @Test
    void timesFinerThanAMillisecondAreCutOnlyWhenAllowed() throws IOException {
        Path nanos = parquet(
                "n.parquet",
                "required int64 at (TIMESTAMP(NANOS,true));",
                2,
                (group, row) -> group.append("at", (long) -row));
        Path old = parquet(
                "o.parquet", "required int96 at;", 1, (group, row) -> group.append("at", new NanoTime(JULIAN_1970, 1)));
        assertRefused(nanos)
                .contains("n.parquet, row 2, column 'at'", "1969-12-31 23:59:59.999999999", "\"truncateTimestamps\"");
        assertRefused(old).contains("1970-01-01 00:00:00.000000001");

        options.put("truncateTimestamps", "true");
        assertThat(rows(folder))
                .containsExactly("1970-01-01 00:00:00", "1969-12-31 23:59:59.999", "1970-01-01 00:00:00");
    }

    @Test
    void aPinnedTypeNeverRounds() throws IOException {
        Path file = parquet(
                "t.parquet",
                "required double d; required int64 m (DECIMAL(10,3)); required int32 day;",
                2,
                (group, row) -> group.append("d", row == 0 ? 0.1 : 0.125)
                        .append("m", 1500L + row)
                        .append("day", 20240131));
        options.put("dateFormat", "yyyyMMdd");
        pinned.putAll(Map.of("d", SqlType.decimal(6, 3), "m", SqlType.decimal(38, 30), "day", SqlType.DATE));
        assertThat(rows(file)).endsWith("0.125|1.501" + "0".repeat(27) + "|2024-01-31");

        pinned.put("m", SqlType.decimal(10, 2));
        assertRefused(file).contains("row 2, column 'm'", "'1.501'");
        pinned.put("d", SqlType.decimal(6, 2));
        assertRefused(file).contains("row 2, column 'd'", "'0.125'");
    }

    @Test
    void filesThatDifferAreWidenedOrRefused() throws IOException {
        parquet(
                "a.parquet",
                "required int32 n; required int32 m (DECIMAL(4,1));",
                1,
                (group, row) -> group.append("n", 1).append("m", 15));
        parquet(
                "b.parquet",
                "required int64 M (DECIMAL(12,3)); required int64 N;",
                1,
                (group, row) -> group.append("M", 15L).append("N", 1L << 40));
        parquet("empty.parquet", "required int32 n; required int32 m;", 0, (group, row) -> {});
        assertThat(rows(folder)).containsExactly("1|1.500", "1099511627776|0.015");

        parquet(
                "c.parquet",
                "required binary n (STRING); required int32 m;",
                1,
                (group, row) -> group.append("n", "x").append("m", 2));
        assertRefused(folder).contains("Column 'n'", "VARCHAR in", "c.parquet", "\"columns\"");
        pinned.put("n", SqlType.VARCHAR);
        assertThat(rows(folder)).containsExactly("1|1.500", "1099511627776|0.015", "x|2.000");
    }

    @Test
    void whatCannotBeStoredMustBeExcluded() throws IOException {
        Path file = parquet(
                "t.parquet",
                "repeated int32 list; required binary bytes; required int32 n;",
                1,
                (group, row) -> group.append("bytes", Binary.fromConstantByteArray(new byte[] {-1}))
                        .append("n", 5));
        assertRefused(file).contains("column 'list'", "\"exclude\": [\"list\"]");
        excluded.add("LIST");
        assertRefused(file).contains("row 1, column 'bytes'", "\"exclude\"");
        excluded.add("bytes");
        assertThat(rows(file)).containsExactly("5");
        excluded.add("n");
        assertThat(rows(file)).containsExactly("");
    }

    @Test
    void aHiveThatRecordedNoZoneIsNotGuessed() throws IOException {
        Path file = parquet(
                "t.parquet",
                MessageTypeParser.parseMessageType("message hive_schema {optional int96 t; optional int32 n;}"),
                1,
                (group, row) -> group.append("t", new NanoTime(JULIAN_1970, 0)).append("n", 1));
        assertRefused(file).contains("t.parquet", "\"hiveTimeZone\"");
        options.put("hiveTimeZone", "Shanghai");
        assertRefused(file).contains("a time zone");
        options.put("hiveTimeZone", "Asia/Shanghai");
        assertThat(rows(file)).containsExactly("1970-01-01 08:00:00|1");
        assertThat(HiveParquetFormat.beneath(spark().read().parquet(file.toString()), "Asia/Shanghai")
                        .selectExpr("unix_seconds(t)")
                        .head()
                        .getLong(0))
                .isEqualTo(8 * 3600);
        options.clear();
        excluded.add("t");
        assertThat(rows(file)).containsExactly("1");
    }
}
