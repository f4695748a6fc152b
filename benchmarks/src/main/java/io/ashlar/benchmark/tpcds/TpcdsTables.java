package io.ashlar.benchmark.tpcds;

import io.ashlar.tck.DuckDb;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.TableGenerator;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** TPC-DS's 24 tables, as Trino's port of the generator makes them. */
public final class TpcdsTables {
    private static final String TEXT_FILE = ".dat";
    private static final List<Table> TABLES = Table.getBaseTables().stream()
            .filter(table -> table != Table.DBGEN_VERSION)
            .toList();

    private TpcdsTables() {}

    public static List<String> names() {
        return TABLES.stream().map(Table::getName).toList();
    }

    /** Every column's name and type. */
    public static String schema() {
        return TABLES.stream().map(TpcdsTables::columns).collect(Collectors.joining("\n"));
    }

    /** Writes each table to a Parquet file of its name. */
    public static void write(double scale, Path folder) throws IOException, SQLException {
        TableGenerator generator = new TableGenerator(new Session(
                scale,
                folder.toString(),
                TEXT_FILE,
                /* table= */ Optional.empty(),
                /* nullString= */ "",
                '|',
                /* doNotTerminate= */ true,
                /* noSexism= */ false,
                /* parallelism= */ 1,
                /* overwrite= */ true));
        try (DuckDb duckDb = DuckDb.stock()) {
            for (Table table : TABLES) {
                // A table of returns is the child of its sales, and is generated with them.
                if (!table.isChild()) {
                    generator.generateTable(table);
                    convert(table, folder, duckDb);
                    if (table.hasChild()) {
                        convert(table.getChild(), folder, duckDb);
                    }
                }
            }
        }
    }

    private static void convert(Table table, Path folder, DuckDb duckDb) throws IOException, SQLException {
        Path text = folder.resolve(table.getName() + TEXT_FILE);
        duckDb.execute("""
                COPY (FROM read_csv(%s, columns = {%s}, delim = '|', quote = '', header = false, auto_detect = false,
                                    encoding = 'latin-1'))
                TO %s""".formatted(
                DuckDb.literal(text), columns(table), DuckDb.literal(folder.resolve(table.getName() + ".parquet"))));
        Files.delete(text);
    }

    private static String columns(Table table) {
        return Arrays.stream(table.getColumns())
                .map(column -> "%s: '%s'".formatted(column.getName(), sqlType(column.getType())))
                .collect(Collectors.joining(", "));
    }

    private static String sqlType(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER, INTEGER -> "INTEGER";
            case CHAR, VARCHAR -> "VARCHAR";
            case DATE, TIME -> type.getBase().name();
            case DECIMAL ->
                "DECIMAL(%s, %s)"
                        .formatted(
                                type.getPrecision().orElseThrow(),
                                type.getScale().orElseThrow());
        };
    }
}
