package io.ashlar.jdbc;

import io.ashlar.jdbc.metadata.JdbcTypes;
import io.ashlar.jdbc.session.Backend;
import io.ashlar.jdbc.session.Description;
import io.ashlar.jdbc.session.Query;
import io.ashlar.jdbc.sql.SqlScript;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.QueryLimits;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ConnectionConfig;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.avatica.util.Casing;
import org.jspecify.annotations.Nullable;

/** A read-only connection. A transaction at REPEATABLE READ or above reads one version of the catalog throughout. */
final class AshlarConnection extends AvaticaConnection {
    private final ConnectionSettings settings;
    private final Backend backend;
    private final ConnectionConfig config;
    private final Properties clientInfo = new Properties();
    private final AtomicBoolean released = new AtomicBoolean();
    private String schema;
    private boolean autoCommit = true;
    private int isolation = TRANSACTION_READ_COMMITTED;

    AshlarConnection(UnregisteredDriver driver, AvaticaFactory factory, String url, ConnectionSettings settings) {
        // Avatica gets none of the caller's properties, since some of its own name classes to load.
        super(driver, factory, url.replaceAll("(?i);\\s*(password|token)\\s*=[^;]*", ""), new Properties());
        info.setProperty("user", settings.login().user());
        properties.put(InternalProperty.CASE_SENSITIVE, false);
        properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
        this.settings = settings;
        this.schema = settings.schema();
        this.config = super.config();
        this.backend = settings.open();
    }

    Backend backend() {
        return backend;
    }

    QueryLimits limits() {
        return settings.limits();
    }

    Backend.Execution execution(
            String sql, List<Expr.Literal> arguments, long maxRows, QueryLimits limits, QueryControl control)
            throws SQLException {
        checkOpen();
        if (!autoCommit && isolation >= TRANSACTION_REPEATABLE_READ) {
            backend.pin();
        }
        return backend.execution(new Query(sql, arguments, schema, maxRows, limits), control);
    }

    @Override
    protected void checkOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
        }
    }

    @Override
    public boolean isValid(int seconds) throws SQLException {
        if (!super.isValid(seconds)) {
            return false;
        }
        try {
            backend.ping(Duration.ofSeconds(seconds));
            return true;
        } catch (AshlarException e) {
            return false;
        }
    }

    @Override
    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        if (milliseconds < 0) {
            throw new SQLException("The network timeout cannot be negative.", "22023");
        }
        super.setNetworkTimeout(executor, milliseconds);
        backend.setNetworkTimeout(Duration.ofMillis(milliseconds));
    }

    @Override
    public ConnectionConfig config() {
        // Avatica's constructor asks before the field is set.
        return Objects.requireNonNullElseGet(config, super::config);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        checkOpen();
        try {

            return factory.newPreparedStatement(this, null, describe(sql), type, concurrency, holdability);
        } catch (RuntimeException | StackOverflowError e) {
            throw SqlErrors.of(e);
        }
    }

    /** A statement that is refused for the types guessed for its parameters is judged when it has their values. */
    private Meta.Signature describe(String sql) {
        try {
            Description description = backend.describe(sql, schema);
            return JdbcTypes.signature(sql, description.columns(), description.parameters());
        } catch (AshlarException e) {
            int parameters = SqlScript.parameters(sql);
            if (parameters == 0 || e.code() != AshlarException.Code.BAD_QUERY) {
                throw e;
            }
            return JdbcTypes.signature(sql, List.of(), Collections.nCopies(parameters, SqlType.VARCHAR));
        }
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int autoGeneratedKeys) throws SQLException {
        return prepareStatement(sql);
    }

    @Override
    public String nativeSQL(String sql) {
        return sql;
    }

    @Override
    public void setAutoCommit(boolean on) throws SQLException {
        if (on != getAutoCommit()) {
            commit();
        }
        autoCommit = on;
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        checkOpen();
        return autoCommit;
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        checkOpen();
        isolation = Math.max(level, TRANSACTION_READ_COMMITTED);
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        checkOpen();
        return isolation;
    }

    @Override
    public void setSchema(@Nullable String name) throws SQLException {
        checkOpen();
        schema = name == null ? settings.schema() : name;
    }

    @Override
    public String getSchema() throws SQLException {
        checkOpen();
        return schema;
    }

    @Override
    public void setClientInfo(String name, @Nullable String value) {
        clientInfo.compute(name, (key, old) -> value);
    }

    @Override
    public void setClientInfo(Properties values) {
        clientInfo.clear();
        clientInfo.putAll(values);
    }

    @Override
    public Properties getClientInfo() {
        return (Properties) clientInfo.clone();
    }

    @Override
    public Map<String, Class<?>> getTypeMap() {
        return new HashMap<>();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        close();
    }

    @Override
    public void close() throws SQLException {
        if (released.getAndSet(true)) {
            return;
        }
        try (backend) {
            for (AvaticaStatement statement : statementMap.values()) {
                statement.close();
            }
            super.close();
        }
    }
}
