package io.ashlar.benchmark.tpcds;

import io.ashlar.benchmark.engine.QueryTemplate;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** TPC-DS's 99 queries, from Spark's tests, in words that Ashlar and DuckDB read alike. Of a query in two parts, the first. */
public final class TpcdsQueries {
    /** The jar that holds them, in Maven's terms. */
    public static final String ARTIFACT = "org.apache.spark:spark-sql_2.13:4.3.0:jar:tests";

    private static final String JAR = "spark-sql_2.13-4.3.0-tests.jar";
    private static final int COUNT = 99;

    private TpcdsQueries() {}

    /** Reads them from the folder that {@link #ARTIFACT} was copied to. */
    public static List<QueryTemplate> read(Path folder) throws IOException {
        List<QueryTemplate> queries = new ArrayList<>();
        try (FileSystem jar = FileSystems.newFileSystem(folder.resolve(JAR))) {
            for (int number = 1; number <= COUNT; number++) {
                Path whole = jar.getPath("tpcds", "q" + number + ".sql");
                Path file = Files.exists(whole) ? whole : whole.resolveSibling("q" + number + "a.sql");
                queries.add(new QueryTemplate("Q" + number, Map.of(), standard(Files.readString(file))));
            }
        }
        return queries;
    }

    private static String standard(String sparkSql) {
        return sparkSql.strip()
                .replace('`', '"')
                .replaceAll("(?i)INTERVAL (\\d+) DAYS?", "INTERVAL '$1' DAY")
                // The generator's name for the column.
                .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
                // DuckDB reserves the word.
                .replace(") at,", ") \"at\",")
                // DuckDB's cast would round.
                .replace("cast((revenue / 50) AS INT)", "cast(floor(revenue / 50) AS INT)")
                // DuckDB divides decimals as doubles, which tells equal ratios apart.
                .replace("ORDER BY currency_ratio", "ORDER BY round(currency_ratio, 12)")
                // With AND, query 78 finds no rows, and checking its answer would prove little.
                .replaceAll("(coalesce\\(ws_qty, 0\\) > 0) AND (coalesce\\(cs_qty, 0\\) > 0)", "($1 OR $2)");
    }
}
