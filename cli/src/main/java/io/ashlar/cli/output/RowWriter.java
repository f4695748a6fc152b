package io.ashlar.cli.output;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes one result, a row at a time. */
public interface RowWriter {
    /** The array is the writer's to keep. */
    void row(@Nullable String[] cells) throws IOException;

    void finish() throws IOException;
}
