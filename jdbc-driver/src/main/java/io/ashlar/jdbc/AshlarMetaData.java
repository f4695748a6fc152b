package io.ashlar.jdbc;

import java.sql.Connection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;
import org.apache.calcite.sql.SqlJdbcFunctionCall;

/** Where Ashlar differs from what Avatica says of a database. The listings come from {@link CatalogMeta}. */
final class AshlarMetaData extends AvaticaDatabaseMetaData {
    AshlarMetaData(AshlarConnection connection) {
        super(connection);
    }

    @Override
    public boolean nullsAreSortedHigh() {
        return true;
    }

    @Override
    public boolean nullsAreSortedAtEnd() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInDataManipulation() {
        return false;
    }

    @Override
    public boolean supportsCatalogsInTableDefinitions() {
        return false;
    }

    @Override
    public boolean supportsDifferentTableCorrelationNames() {
        return false;
    }

    @Override
    public boolean supportsTransactions() {
        return true;
    }

    @Override
    public boolean supportsTransactionIsolationLevel(int level) {
        return level != Connection.TRANSACTION_NONE;
    }

    @Override
    public int getDefaultTransactionIsolation() {
        return Connection.TRANSACTION_READ_COMMITTED;
    }

    @Override
    public boolean supportsBatchUpdates() {
        return false;
    }

    @Override
    public String getNumericFunctions() {
        return SqlJdbcFunctionCall.getNumericFunctions();
    }

    @Override
    public String getStringFunctions() {
        return SqlJdbcFunctionCall.getStringFunctions();
    }

    @Override
    public String getTimeDateFunctions() {
        return SqlJdbcFunctionCall.getTimeDateFunctions();
    }

    @Override
    public String getSystemFunctions() {
        return "CONVERT,IFNULL";
    }

    @Override
    public String getSQLKeywords() {
        return "EXPLAIN,ILIKE,LIMIT,OFFSET,PLAN,QUALIFY";
    }
}
