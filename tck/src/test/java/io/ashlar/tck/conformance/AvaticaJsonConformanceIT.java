package io.ashlar.tck.conformance;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

class AvaticaJsonConformanceIT extends JdbcConformance {
    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:avatica:remote:url=" + Served.uri() + "/avatica;serialization=json;fetch_size=5000",
                Served.USER,
                Served.PASSWORD);
    }
}
