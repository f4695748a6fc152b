package io.ashlar.benchmark.suite;

import io.ashlar.benchmark.engine.EngineTask;
import io.ashlar.benchmark.engine.JdbcConnector;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times one statement in an engine's JVM, on a connection that lasts as long as that JVM. */
public record StatementTask(JdbcConnector engine, String sql, Duration timeout)
        implements EngineTask<StatementTask.Outcome> {
    private static final Map<JdbcConnector, Connection> CONNECTIONS = new HashMap<>();

    /** @param failure the engine's error, if it gave one in place of rows */
    public record Outcome(
            long nanos,
            List<List<@Nullable Object>> rows,
            @Nullable String failure) implements Serializable {}

    /** An error is returned, since throwing it would end the JVM, and leave the next query a cold one. */
    @Override
    public Outcome run() throws SQLException {
        Connection connection = CONNECTIONS.get(engine);
        if (connection == null) {
            connection = engine.open();
            CONNECTIONS.put(engine, connection);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(Math.toIntExact(timeout.toSeconds()));
            try (ResultSet results = statement.executeQuery(sql)) {
                int width = results.getMetaData().getColumnCount();
                while (results.next()) {
                    @Nullable Object[] row = new Object[width];
                    for (int column = 0; column < width; column++) {
                        row[column] = results.getObject(column + 1);
                    }
                    rows.add(Arrays.asList(row));
                }
            }
        } catch (SQLException e) {
            return new Outcome(0, List.of(), String.valueOf(e.getMessage()));
        }
        return new Outcome(System.nanoTime() - start, rows, null);
    }
}
