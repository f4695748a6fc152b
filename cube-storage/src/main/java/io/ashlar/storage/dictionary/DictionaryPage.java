package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** One page of a dictionary, read in place. */
sealed interface DictionaryPage {
    static DictionaryPage read(Function<String, ByteBuffer> blobs, String name, SqlType type, int size) {
        Optional<ArithmeticProgression> progression = ArithmeticProgression.named(name);
        if (progression.isPresent()) {
            return new Computed(progression.get(), type, size);
        }
        ByteBuffer bytes = blobs.apply(name);
        return new Stored(
                Block.of(bytes), DictionaryPageLayout.of(name), type, size, bytes.isDirect() ? 0 : bytes.limit());
    }

    SqlType type();

    int size();

    long heapBytes();

    Vector take(int[] rows, int count);

    /** Whether {@link #longAt} gives the values. */
    boolean isLongs();

    long longAt(int row);

    /** The row of one of these values, not NULL, or where it would go. */
    default int find(Vector values, int position) {
        if (isLongs() && values.isLongs()) {
            long wanted = values.longs()[position];
            return BinarySearch.find(size(), row -> Long.compare(longAt(row), wanted));
        }
        return find(Objects.requireNonNull(values.get(position)));
    }

    default int find(Object value) {
        return BinarySearch.find(
                size(),
                row -> Values.compare(
                        Objects.requireNonNull(take(new int[] {row}, 1).get(0)), value));
    }

    record Stored(Block block, DictionaryPageLayout layout, SqlType type, int size, long heapBytes)
            implements DictionaryPage {
        @Override
        public Vector take(int[] rows, int count) {
            return layout.read(block, type, rows, count);
        }

        @Override
        public int find(Object value) {
            if (layout == DictionaryPageLayout.VALUES && value instanceof String text && !hasSurrogates(text)) {
                return BinarySearch.find(size, block.orderAgainst(0, text.getBytes(StandardCharsets.UTF_8)));
            }
            return DictionaryPage.super.find(value);
        }

        /** Half of a pair has no UTF-8. */
        private static boolean hasSurrogates(String text) {
            for (int i = 0; i < text.length(); i++) {
                if (Character.isSurrogate(text.charAt(i))) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public boolean isLongs() {
            return layout == DictionaryPageLayout.VALUES && block.isLongs(0);
        }

        @Override
        public long longAt(int row) {
            return block.longAt(0, row);
        }
    }

    record Computed(ArithmeticProgression progression, SqlType type, int size) implements DictionaryPage {
        @Override
        public long heapBytes() {
            return 0;
        }

        @Override
        public Vector take(int[] rows, int count) {
            long[] values = new long[count];
            Arrays.setAll(values, i -> progression.at(rows[i]));
            return Vector.ofLongs(type, values);
        }

        @Override
        public boolean isLongs() {
            return true;
        }

        @Override
        public long longAt(int row) {
            return progression.at(row);
        }
    }
}
