package io.ashlar.engine.spill;

import com.google.common.collect.Lists;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a batch lies in a spill file. Text that is held as codes is written as codes.
 *
 * @param unwritten by position, the columns that have no form in bytes, such as arrays, and so stay in memory
 */
record SpilledBatch(SpillFile file, long position, int length, Map<Integer, Vector> unwritten) {

    static SpilledBatch write(Batch batch, SpillFile file) {
        Map<Integer, Vector> unwritten = new HashMap<>();
        List<Vector> columns = new ArrayList<>(AggregateStates.serialize(batch).columns());
        for (int i = 0; i < columns.size(); i++) {
            Vector column = columns.get(i);
            if (column.dictionary() != null) {
                columns.set(i, Vector.ofLongs(SqlType.INTEGER, column.longs(), null, column.size()));
            } else if (column.type().equals(SqlType.OBJECT)
                    && !column.toList().stream().allMatch(value -> value == null || value instanceof ByteBuffer)) {
                unwritten.put(i, column);
                columns.set(i, Vector.repeat(SqlType.OBJECT, null, column.size()));
            }
        }
        byte[] bytes = BlockCodec.encode(new Batch(batch.size(), columns));
        return new SpilledBatch(file, file.append(bytes), bytes.length, Map.copyOf(unwritten));
    }

    long heapBytes() {
        return unwritten.values().stream().mapToLong(Vector::bytes).sum();
    }

    Batch read(List<ColumnForm> forms) {
        Batch batch = BlockCodec.decode(
                ByteBuffer.wrap(file.read(position, length)),
                Lists.transform(forms, form -> form.dictionary() == null ? form.type() : SqlType.INTEGER));
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int i = 0; i < columns.size(); i++) {
            TextDictionary dictionary = forms.get(i).dictionary();
            columns.set(
                    i,
                    dictionary == null
                            ? unwritten.getOrDefault(i, columns.get(i))
                            : Vector.ofCodes(dictionary, columns.get(i).longs(), batch.size()));
        }
        return new Batch(batch.size(), columns);
    }
}
