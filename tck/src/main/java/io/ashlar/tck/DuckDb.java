package io.ashlar.tck;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** An in-memory DuckDB: the oracle for answers, and the peer in benchmarks. */
public final class DuckDb implements AutoCloseable {
    /** Takes Ashlar's side where SQL leaves the choice open: integer division truncates, and NULLs sort high. */
    public static final String ASHLARS_RULES =
            "SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'";

    private final Connection connection;

    private DuckDb(Connection connection) {
        this.connection = connection;
    }

    /** DuckDB as it comes, except that it never fetches an extension. */
    public static DuckDb stock() throws SQLException {
        DuckDb duckDb = new DuckDb(DriverManager.getConnection("jdbc:duckdb:"));
        duckDb.execute("SET autoinstall_known_extensions = false");
        return duckDb;
    }

    /** DuckDB with {@link #ASHLARS_RULES}. */
    public static DuckDb oracle() throws SQLException {
        DuckDb duckDb = stock();
        duckDb.execute(ASHLARS_RULES);
        return duckDb;
    }

    /** A path as a SQL string literal, quotes included. */
    public static String literal(Path path) {
        return "'" + path.toAbsolutePath().toString().replace("'", "''") + "'";
    }

    /** Runs one statement, or several with semicolons between them. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public Answer query(String sql) throws SQLException {
        return Answer.of(connection, sql);
    }

    public Connection connection() {
        return connection;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
