package io.ashlar.benchmark.engine;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query with placeholders, in the format that the head of queries.sql describes. */
public record QueryTemplate(String name, Map<String, String> domains, String text) implements Serializable {
    private static final Pattern QUERY = Pattern.compile("^-- (Q[\\d.]+)\\n((?:-- .*\\n)*)([^;]+);", Pattern.MULTILINE);
    private static final Pattern DOMAIN = Pattern.compile("-- \\$\\{(\\w+)} = (.*)");
    private static final Pattern RANGE = Pattern.compile("int (\\d+)\\.\\.(\\d+)");
    private static final Pattern OFFSET = Pattern.compile("\\$\\{(\\w+)} \\+ (\\d+)");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern ORDER_BY = Pattern.compile("ORDER BY (.*)");

    public static List<QueryTemplate> parse(String file) {
        return QUERY.matcher(file)
                .results()
                .map(query -> {
                    Map<String, String> domains = new LinkedHashMap<>();
                    DOMAIN.matcher(query.group(2)).results().forEach(line -> domains.put(line.group(1), line.group(2)));
                    return new QueryTemplate(query.group(1), domains, query.group(3));
                })
                .toList();
    }

    /** The same query in another engine's words. Equal seeds give the two the same literals. */
    public QueryTemplate reworded(String otherText) {
        return new QueryTemplate(name, domains, otherText);
    }

    /** The SQL, with fresh literals. */
    public String sql(Random random) {
        Map<String, String> values = new HashMap<>();
        domains.forEach((placeholder, domain) -> values.put(placeholder, draw(domain, values, random)));
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(placeholder -> Objects.requireNonNull(values.get(placeholder.group(1))));
    }

    /** The positions, among a result's column labels, of those that the query sorts by. */
    static List<Integer> sortColumns(String sql, List<String> labels) {
        // An earlier one belongs to a window or a sub-query.
        return Streams.findLast(ORDER_BY.matcher(sql).results())
                .map(orderBy -> Splitter.on(", ")
                        .splitToStream(orderBy.group(1))
                        .map(key -> labels.indexOf(key.replaceFirst(" (ASC|DESC)$", "")))
                        .toList())
                .orElse(List.of());
    }

    private static String draw(String domain, Map<String, String> earlier, Random random) {
        Matcher range = RANGE.matcher(domain);
        if (range.matches()) {
            return String.valueOf(
                    random.nextInt(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)) + 1));
        }
        Matcher offset = OFFSET.matcher(domain);
        if (offset.matches()) {
            return String.valueOf(Integer.parseInt(Objects.requireNonNull(earlier.get(offset.group(1))))
                    + Integer.parseInt(offset.group(2)));
        }
        List<String> choices = Splitter.on('|').splitToList(domain.substring("one of ".length()));
        return choices.get(random.nextInt(choices.size())).replace('_', ' ');
    }
}
