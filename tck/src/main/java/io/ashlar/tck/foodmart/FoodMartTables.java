package io.ashlar.tck.foodmart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.ashlar.tck.DuckDb;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads FoodMart's tables out of the HSQLDB script that they are published as. */
final class FoodMartTables {
    private static final Pattern CREATE = Pattern.compile("CREATE MEMORY TABLE \"foodmart\"\\.\"(\\w+)\"(\\(.*\\))");
    private static final Pattern INSERT = Pattern.compile("INSERT INTO \"(\\w+)\" VALUES\\((.*)\\)");

    private FoodMartTables() {}

    /** Puts each of the tables into DuckDB, and into a Parquet file of its name. */
    static void load(Set<String> tables, DuckDb duckDb, Path folder) throws IOException, SQLException {
        Map<String, List<String>> rows = new HashMap<>();
        try (BufferedReader script = Resources.asCharSource(Resources.getResource("foodmart.script"), UTF_8)
                .openBufferedStream()) {
            for (String line = script.readLine(); line != null; line = script.readLine()) {
                Matcher insert = INSERT.matcher(line);
                Matcher create = CREATE.matcher(line);
                if (insert.matches() && tables.contains(insert.group(1))) {
                    rows.computeIfAbsent(insert.group(1), table -> new ArrayList<>())
                            .add(insert.group(2));
                } else if (create.matches() && tables.contains(create.group(1))) {
                    duckDb.execute("CREATE TABLE \"%s\" %s".formatted(create.group(1), create.group(2)));
                }
            }
        }
        for (Map.Entry<String, List<String>> table : rows.entrySet()) {
            // A row's list of literals is a line of CSV in single quotes.
            Path csv = Files.write(folder.resolve(table.getKey() + ".csv"), table.getValue());
            duckDb.execute("""
                    COPY "%1$s" FROM %2$s (AUTO_DETECT false, HEADER false, QUOTE '''', ESCAPE '''', NULLSTR 'NULL');
                    COPY "%1$s" TO %3$s
                    """.formatted(
                    table.getKey(), DuckDb.literal(csv), DuckDb.literal(folder.resolve(table.getKey() + ".parquet"))));
        }
    }
}
