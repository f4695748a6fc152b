package io.ashlar.builder.source.jdbc;

import com.google.common.reflect.Reflection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import org.apache.derby.iapi.jdbc.AutoloadedDriver;

/** Derby behind a driver that has no transactions. With {@code jdbc:silent:} in place of {@code jdbc:plain:}, its metadata claims that it has. */
public final class NoTransactionsDriver extends AutoloadedDriver {
    @Override
    public boolean acceptsURL(String url) {
        return url.matches("jdbc:(plain|silent):.*");
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Connection derby = DriverManager.getConnection(url.replaceFirst("plain|silent", "derby"), properties);
        boolean admitsIt = url.startsWith("jdbc:plain:");
        DatabaseMetaData real = derby.getMetaData();
        DatabaseMetaData metadata = Reflection.newProxy(
                DatabaseMetaData.class,
                (self, method, args) ->
                        method.getName().equals("supportsTransactions") ? !admitsIt : method.invoke(real, args));
        return Reflection.newProxy(Connection.class, (self, method, args) -> switch (method.getName()) {
            case "getMetaData" -> metadata;
            case "setAutoCommit", "commit", "rollback" ->
                throw admitsIt
                        ? new AssertionError(method + " was called")
                        : new SQLFeatureNotSupportedException("There are no transactions");
            default -> method.invoke(derby, args);
        });
    }
}
