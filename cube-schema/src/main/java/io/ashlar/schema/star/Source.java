package io.ashlar.schema.star;

import com.google.common.collect.ImmutableMap;
import java.util.List;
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

    /** Read by a plug-in. Its location is a URL, whose scheme chooses the plug-in. */
    public static final String PLUGIN = "plugin";

    /** The keys that can hold a location. A Hive table may be reached through JDBC, so the first that is there decides. */
    public static final List<String> KINDS = List.of(HIVE, JDBC, PLUGIN, PATH);

    /** A fact table whose rows all come from its model's stream. Its location is the topic. */
    public static final String STREAM = "stream";

    public Source {
        options = ImmutableMap.copyOf(options);
    }
}
