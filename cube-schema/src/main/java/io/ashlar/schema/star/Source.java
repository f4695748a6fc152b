package io.ashlar.schema.star;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/**
 * Where a table's rows come from.
 *
 * @param kind the key that names the location in a model file, such as {@code path}
 * @param location for a path: absolute, or a Hadoop URL
 * @param options the source's other keys, such as {@code format} and {@code delimiter}
 */
public record Source(String kind, String location, Map<String, String> options) {
    public static final String PATH = "path";
    public static final String HIVE = "hive";
    public static final String JDBC = "jdbc";

    /** A fact table whose rows all come from its model's stream. Its location is the topic. */
    public static final String STREAM = "stream";

    public Source {
        options = ImmutableMap.copyOf(options);
    }
}
