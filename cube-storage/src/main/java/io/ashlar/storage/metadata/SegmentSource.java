package io.ashlar.storage.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.ashlar.schema.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * What a segment's rows were read from, by which the next build tells whether to read them again.
 *
 * @param definition for a lookup, a fingerprint of the source and the columns that the model gave it
 * @param fingerprint of a source that is read whole. For facts with frozen columns, a checksum of the rows is its version.
 * @param files for a partitioned model, each file's share of the segment's days
 * @param purged those of the files that format 1 kept although the source had lost them
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SegmentSource(
        @JsonSetter(nulls = Nulls.AS_EMPTY) String definition,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String fingerprint,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<SourceFile> files,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<SourceFile> purged) {
    public static final SegmentSource NONE = whole("", "");

    private record Format1(List<Format1Share> shares) {}

    @JsonIgnoreProperties({"first", "last"})
    private record Format1Share(SourceFile file, boolean purged) {}

    public static SegmentSource whole(String definition, String fingerprint) {
        return new SegmentSource(definition, fingerprint, List.of(), List.of());
    }

    public static SegmentSource of(List<SourceFile> files) {
        return new SegmentSource("", "", files, List.of());
    }

    /** Format 1 has all of it in one text: JSON for files, or else the two fingerprints with a colon between them. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static SegmentSource ofFormat1(String text) {
        if (!text.startsWith("{")) {
            int colon = text.indexOf(':');
            return whole(text.substring(0, Math.max(0, colon)), text.substring(colon + 1));
        }
        List<Format1Share> shares =
                Json.read(text.getBytes(StandardCharsets.UTF_8), Format1.class).shares();
        return new SegmentSource(
                "",
                "",
                shares.stream().map(Format1Share::file).toList(),
                shares.stream()
                        .filter(Format1Share::purged)
                        .map(Format1Share::file)
                        .toList());
    }
}
