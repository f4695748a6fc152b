package io.ashlar.examples;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Joins the demo's cube to a CSV file that is in no model of Ashlar's. An argument names another model file. */
public final class CalciteExample {
    private static final String SETTINGS = ";caseSensitive=false;typeSystem=io.ashlar.planner.AshlarTypeSystem";

    /** The inner query comes from a cuboid, and Calcite joins its few rows to the file. */
    private static final String FLIGHTS_BY_REGION = """
            SELECT h.region, SUM(f.flights) AS flights
            FROM (SELECT origin, COUNT(*) AS flights FROM cubes.flights GROUP BY origin) f
            JOIN files.hubs h ON h.iata = f.origin
            GROUP BY h.region
            ORDER BY h.region""";

    private CalciteExample() {}

    public static void main(String[] args) throws SQLException {
        // Calcite's CSV adapter finds its file only if the model's path names a folder.
        Path model = Path.of(args.length > 0 ? args[0] : "calcite-model.json").toAbsolutePath();
        try (Connection connection = DriverManager.getConnection("jdbc:calcite:model=" + model + SETTINGS);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(FLIGHTS_BY_REGION)) {
            while (rows.next()) {
                System.out.println(rows.getString("region") + ": " + rows.getLong("flights"));
            }
        }
    }
}
