package io.ashlar.builder.source.file;

import io.ashlar.builder.source.BadValueException;
import io.ashlar.builder.spark.EncryptedText;
import io.ashlar.schema.AshlarException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file of a source.
 *
 * @param version changes when the file is written again with its old time; empty where the file system cannot tell
 * @param partition the columns that its folders give it, as {@code year=2024} does
 */
public record DataFile(URI uri, long length, long modified, String version, List<PartitionValue> partition)
        implements Serializable {
    private static final Pattern PASSWORD = Pattern.compile("(://[^/:@\\s]*):[^/\\s]*@");

    /** What is sent to an executor in place of a file whose URL has a password. */
    private record Secret(EncryptedText<URI> uri, DataFile rest) implements Serializable {
        private Object readResolve() {
            return new DataFile(uri.get(), rest.length, rest.modified, rest.version, rest.partition);
        }
    }

    public record PartitionValue(String column, @Nullable String value) implements Serializable {}

    /** Files' names are stored and shown, so a URL's password is left out of them. */
    public static String withoutPasswords(String text) {
        return PASSWORD.matcher(text).replaceAll("$1@");
    }

    public static String shown(URI uri) {
        return "file".equals(uri.getScheme()) ? uri.getPath() : withoutPasswords(new Path(uri).toString());
    }

    private Object writeReplace() {
        return PASSWORD.matcher(uri.toString()).find()
                ? new Secret(
                        new EncryptedText<>(uri), new DataFile(URI.create(""), length, modified, version, partition))
                : this;
    }

    public Path path() {
        return new Path(uri);
    }

    public String line(long number) {
        return this + ", line " + number;
    }

    public AshlarException unreadable(String format, Exception cause) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "%s cannot be read as %s: %s. Check that the file is whole, or set the source's \"format\"."
                        .formatted(
                                this,
                                format,
                                BadValueException.shorten(withoutPasswords(String.valueOf(cause.getMessage())), 300)),
                cause);
    }

    @Override
    public String toString() {
        return shown(uri);
    }
}
