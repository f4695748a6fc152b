package io.ashlar.builder.source;

import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A query for one part of a table. Every value in its conditions is a parameter. */
record JdbcQuery(String part, String sql, List<Object> parameters) implements Serializable {
    /** Hive's driver pastes parameters into the query, with faulty escaping, so it is sent no other text, and no decimal. */
    static final Pattern PLAIN = Pattern.compile("[\\w .:+-]{1,200}");

    static JdbcQuery of(String part, JdbcTable table, List<JdbcColumn> columns) {
        String list = columns.stream()
                .map(column -> table.database().isHive() && column.asText()
                        ? "CAST(" + table.quoted(column.name()) + " AS STRING)"
                        : table.quoted(column.name()))
                .collect(Collectors.joining(", "));
        return new JdbcQuery(
                part, "SELECT %s FROM %s WHERE 1 = 1".formatted(list.isEmpty() ? "1" : list, table.sql()), List.of());
    }

    JdbcQuery and(String condition, List<?> values) {
        return new JdbcQuery(
                part,
                sql + " AND (" + condition + ")",
                Stream.concat(parameters.stream(), values.stream()).toList());
    }

    /** With those of the limits that the database can be trusted with. */
    JdbcQuery within(JdbcTable table, List<Limit> limits) {
        JdbcQuery query = this;
        for (Limit limit : limits) {
            JdbcColumn column = table.column(limit.column());
            if (table.database().comparesByType()
                    && column.comparable()
                    && limit.fits(Objects.requireNonNull(column.type()))
                    && limit.anyCollation()
                    && limit.spans().stream()
                            .flatMap(Limit.Span::ends)
                            .allMatch(end -> end instanceof String text
                                    ? PLAIN.matcher(text).matches()
                                    : !(end instanceof BigDecimal
                                            && table.database().isHive()))) {
                query = query.within(table.quoted(column.name()), table.isNull(column), limit);
            }
        }
        return query;
    }

    /** Closing the result closes its statement only once the connection closes. */
    ResultSet run(Database database, Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setFetchSize(FileFormat.BATCH_ROWS);
        for (int index = 1; index <= parameters.size(); index++) {
            Object value = parameters.get(index - 1);
            if (value instanceof LocalDate day) {
                value = database.isHive() ? day.toString() : Date.valueOf(day);
            } else if (value instanceof LocalDateTime time) {
                value = database.isHive() ? Timestamp.valueOf(time).toString() : Timestamp.valueOf(time);
            }
            statement.setObject(index, value);
        }
        return statement.executeQuery();
    }

    private JdbcQuery within(String column, String isNull, Limit limit) {
        List<String> choices = new ArrayList<>(List.of(limit.nulls() ? isNull : "1 = 0"));
        List<Object> values = new ArrayList<>();
        for (Limit.Span span : limit.spans()) {
            choices.add(column
                    + (span.isPoint()
                            ? " = ?"
                            : span.least() == null ? " <= ?" : span.most() == null ? " >= ?" : " BETWEEN ? AND ?"));
            span.ends().distinct().map(limit::external).forEach(values::add);
        }
        return and(String.join(" OR ", choices), values);
    }
}
