package io.ashlar.tck.benchmark;

import com.google.common.collect.Lists;
import io.ashlar.tck.Answer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An engine, with its own wording of each query in a set. */
record Contender(String name, Connection connection, List<QueryTemplate> queries) {
    /** One execution: how long it took, and the cells as the driver gave them, row after row. */
    record Execution(long nanos, List<String> columns, List<@Nullable Object> cells) {
        Answer answer() {
            return new Answer(columns, Lists.partition(Lists.transform(cells, Answer::cell), columns.size()));
        }
    }

    /** Times all that an application does: a new Statement, the query, every cell, and closing. */
    Execution execute(int query, Map<String, String> literals) throws SQLException {
        String sql = queries.get(query).sql(literals);
        List<String> columns = new ArrayList<>();
        List<@Nullable Object> cells = new ArrayList<>();
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            var metaData = results.getMetaData();
            int width = metaData.getColumnCount();
            for (int column = 1; column <= width; column++) {
                columns.add(metaData.getColumnLabel(column));
            }
            while (results.next()) {
                for (int column = 1; column <= width; column++) {
                    cells.add(results.getObject(column));
                }
            }
        }
        return new Execution(System.nanoTime() - start, columns, cells);
    }
}
