package io.ashlar.tck.foodmart;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import io.ashlar.tck.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that Mondrian sent to FoodMart, and the rows that were published with it. */
record PublishedQuery(int id, String sql, List<Column> columns, List<List<@Nullable Object>> rows) {
    record Column(String name, String type) {}

    private static final Pattern AGGREGATE = Pattern.compile("(?i)group by|distinct|\\b(sum|count|min|max|avg)\\(");
    private static final Pattern DIRECTION = Pattern.compile(" (?:ASC|DESC)(?: NULLS (?:FIRST|LAST))?(?:, |$)");
    private static final String ORDER_BY = " order by ";

    /** The file is large, so only the rows of the wanted queries are held. */
    static List<PublishedQuery> read(Predicate<PublishedQuery> wanted) throws IOException {
        List<PublishedQuery> queries = new ArrayList<>();
        try (JsonParser parser = new ObjectMapper()
                .createParser(Resources.getResource("queries.json").openStream())) {
            JsonToken token = parser.nextToken();
            while (token != JsonToken.START_ARRAY) {
                token = parser.nextToken();
            }
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                PublishedQuery query = parser.readValueAs(PublishedQuery.class);
                if (wanted.test(query)) {
                    queries.add(query);
                }
            }
        }
        return queries;
    }

    boolean aggregatesSales() {
        return sql.contains("\"sales_fact_1997\"") && AGGREGATE.matcher(sql).find();
    }

    /** The result columns that the query sorts by. If it sorts by anything else, all: every row's place is checked. */
    List<Integer> sortColumns() {
        int clause = sql.lastIndexOf(ORDER_BY);
        if (clause < 0) {
            return List.of();
        }
        List<Integer> sorted = Splitter.on(DIRECTION)
                .omitEmptyStrings()
                .splitToStream(sql.substring(clause + ORDER_BY.length()))
                .map(this::position)
                .toList();
        return sorted.contains(-1) ? IntStream.range(0, columns.size()).boxed().toList() : sorted;
    }

    /** JSON has no dates or exact numbers, so the kind of each column is taken from another answer. */
    Answer answerLike(Answer other) {
        List<Optional<Object>> samples = IntStream.range(0, columns.size())
                .mapToObj(column -> other.rows().stream()
                        .flatMap(row -> Stream.ofNullable(Iterables.get(row, column, null)))
                        .findFirst())
                .toList();
        List<List<@Nullable Object>> cells = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> converted = new ArrayList<>();
            for (Object cell : row) {
                Object like = samples.get(converted.size()).orElse("");
                converted.add(cell instanceof String text ? Answer.parse(text, like) : Answer.cell(cell));
            }
            cells.add(converted);
        }
        return new Answer(columns.stream().map(Column::name).toList(), cells);
    }

    private int position(String key) {
        return IntStream.range(0, columns.size())
                .filter(column -> key.equals(String.valueOf(column + 1))
                        || sql.contains(key + " as \"" + columns.get(column).name() + "\""))
                .findFirst()
                .orElse(-1);
    }
}
