package io.ashlar.builder.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.vector.Cursor;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** JSON objects, one after another or in one array. A key that an object lacks is NULL. */
final class JsonFormat implements FileFormat {
    static final List<String> OPTIONS = List.of(TextFile.ENCODING);

    private static final JsonFactory FACTORY = new JsonFactory();

    private final SourceOptions options;
    private final Configuration hadoop;
    /** Finding a file's keys takes a pass over it. */
    private final Map<DataFile, List<Column>> known = new ConcurrentHashMap<>();

    JsonFormat(SourceOptions options, Configuration hadoop) {
        this.options = options;
        this.hadoop = hadoop;
    }

    @Override
    public boolean omitsNulls() {
        return true;
    }

    @Override
    public List<Column> columns(DataFile file) {
        return known.computeIfAbsent(file, this::findColumns);
    }

    @Override
    public List<Piece> pieces(DataFile file) {
        return TextFile.pieces(file);
    }

    @Override
    public Cursor<Rows> open(DataFile file, int first, int last, List<Integer> columns) {
        List<Column> all = columns(file);
        Map<String, Integer> slots = new HashMap<>();
        columns.forEach(column -> slots.put(all.get(column).name(), slots.size()));
        ObjectReader objects = new ObjectReader(file);
        return new Cursor<>() {
            @Override
            public @Nullable Rows next() {
                TextRows rows = new TextRows(file, slots.size(), options);
                Member keep = (name, token, parser) -> {
                    Integer slot = slots.get(name);
                    if (slot != null && token != JsonToken.VALUE_NULL) {
                        rows.set(slot, name, parser.getText(), objects.line());
                    }
                };
                while (!rows.isFull() && objects.read(keep)) {
                    rows.endRow(objects.line());
                }
                return rows.build();
            }

            @Override
            public void close() {
                objects.close();
            }
        };
    }

    private List<Column> findColumns(DataFile file) {
        Map<String, Set<JsonToken>> tokens = new LinkedHashMap<>();
        try (ObjectReader objects = new ObjectReader(file)) {
            Member note = (name, token, parser) ->
                    tokens.computeIfAbsent(name, unused -> new HashSet<>()).add(token);
            boolean more = true;
            while (more) {
                more = objects.read(note);
            }
        }
        return tokens.entrySet().stream()
                .map(key -> new Column(
                        key.getKey(),
                        key.getValue().stream().anyMatch(JsonToken::isStructStart)
                                ? new Unsupported("a nested value")
                                : new Untyped(key.getValue().contains(JsonToken.VALUE_STRING))))
                .toList();
    }

    @FunctionalInterface
    private interface Member {
        void accept(String name, JsonToken token, JsonParser parser) throws IOException;
    }

    private final class ObjectReader implements AutoCloseable {
        private final DataFile file;
        private final JsonParser parser;
        private long line;

        ObjectReader(DataFile file) {
            this.file = file;
            try {
                this.parser = FACTORY.createParser(TextFile.open(file, options, hadoop))
                        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            } catch (IOException e) {
                throw file.unreadable("JSON", e);
            }
        }

        /** Hands over the members of the next object. False at the end. */
        boolean read(Member member) {
            try {
                JsonToken token = parser.nextToken();
                while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                    token = parser.nextToken();
                }
                if (token == null) {
                    return false;
                }
                line = parser.currentTokenLocation().getLineNr();
                if (token != JsonToken.START_OBJECT) {
                    throw refuse(line, "a row must be an object, such as {\"id\": 1}");
                }
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    member.accept(name, parser.nextToken(), parser);
                    parser.skipChildren();
                }
                return true;
            } catch (JsonProcessingException e) {
                throw refuse(parser.currentLocation().getLineNr(), BadValue.shorten(e.getOriginalMessage(), 120));
            } catch (IOException e) {
                throw file.unreadable("JSON", e);
            }
        }

        /** Where the latest object starts. */
        long line() {
            return line;
        }

        @Override
        public void close() {
            IOUtils.closeQuietly(parser);
        }

        private AshlarException refuse(long atLine, String problem) {
            return new AshlarException(
                    AshlarException.Code.BAD_SOURCE, "%s: %s. Correct the JSON.".formatted(file.line(atLine), problem));
        }
    }
}
