package io.ashlar.engine.spill;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch lies in a spill file. Text that is held as codes is written as codes.
 *
 * @param stored for each column, the type in the file
 * @param unwritten the columns that have no form in bytes, such as arrays, and so stay in memory; null for the others
 */
record SpilledBatch(
        SpillFile file,
        long position,
        int length,
        List<SqlType> stored,
        @Nullable TextDictionary[] dictionaries,
        @Nullable Vector[] unwritten) {

    static SpilledBatch write(Batch batch, SpillFile file) {
        int width = batch.columns().size();
        @Nullable TextDictionary[] dictionaries = new TextDictionary[width];
        @Nullable Vector[] unwritten = new Vector[width];
        List<Vector> columns = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
            Vector column = batch.column(i);
            dictionaries[i] = column.dictionary();
            if (dictionaries[i] != null) {
                column = Vector.ofLongs(SqlType.INTEGER, column.longs(), null, column.size());
            } else if (column.type().equals(SqlType.OBJECT)
                    && !column.toList().stream().allMatch(value -> value == null || value instanceof ByteBuffer)) {
                unwritten[i] = column;
                column = Vector.repeat(SqlType.BOOLEAN, false, column.size());
            }
            columns.add(column);
        }
        byte[] bytes = BlockCodec.encode(new Batch(batch.size(), columns));
        return new SpilledBatch(
                file,
                file.append(bytes),
                bytes.length,
                columns.stream().map(Vector::type).toList(),
                dictionaries,
                unwritten);
    }

    long heapBytes() {
        return Arrays.stream(unwritten)
                .filter(Objects::nonNull)
                .mapToLong(Vector::bytes)
                .sum();
    }

    Batch read() {
        Batch batch = BlockCodec.decode(ByteBuffer.wrap(file.read(position, length)), stored);
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int i = 0; i < dictionaries.length; i++) {
            TextDictionary dictionary = dictionaries[i];
            columns.set(
                    i,
                    dictionary == null
                            ? Objects.requireNonNullElse(unwritten[i], columns.get(i))
                            : Vector.ofCodes(dictionary, columns.get(i).longs(), batch.size()));
        }
        return new Batch(batch.size(), columns);
    }
}
