package io.ashlar.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Asks the demo's cube for the busiest routes out of an airport. An argument is a JDBC URL for another store. */
public final class DriverExample {
    private static final String ROUTES = """
            SELECT destination, COUNT(*) AS flights
            FROM flights
            WHERE origin = ?
            GROUP BY destination
            ORDER BY flights DESC
            LIMIT 3""";

    private DriverExample() {}

    public static void main(String[] args) throws SQLException {
        String url = args.length > 0 ? args[0] : "jdbc:ashlar:ashlar-data";
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement query = connection.prepareStatement(ROUTES)) {
            query.setString(1, "SFO");
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    System.out.println(rows.getString("destination") + ": " + rows.getLong("flights"));
                }
            }
        }
    }
}
