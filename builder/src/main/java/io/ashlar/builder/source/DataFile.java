package io.ashlar.builder.source;

import io.ashlar.schema.AshlarException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file of a source.
 *
 * @param partition the columns that its folders give it, as {@code year=2024} does
 */
record DataFile(URI uri, long length, long modified, List<PartitionValue> partition) implements Serializable {
    record PartitionValue(String column, @Nullable String value) implements Serializable {}

    Path path() {
        return new Path(uri);
    }

    String line(long number) {
        return this + ", line " + number;
    }

    AshlarException unreadable(String format, Exception cause) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "%s cannot be read as %s: %s. Check that the file is whole, or set the source's \"format\"."
                        .formatted(this, format, BadValue.shorten(String.valueOf(cause.getMessage()), 300)),
                cause);
    }

    @Override
    public String toString() {
        return "file".equals(uri.getScheme()) ? uri.getPath() : path().toString();
    }
}
