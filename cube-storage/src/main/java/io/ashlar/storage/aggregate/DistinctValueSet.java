package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A set of values or tuples, as {@link DistinctKeyEncoder} encodes them.
 *
 * <p>Bytes: {@link #TAG}, the number of longs, the longs, then each text as its length and its UTF-16 units.
 */
final class DistinctValueSet implements ObjectState {
    static final byte TAG = 2;

    private static final int TEXT_BYTES = 88;

    /** Open addressing; zero is a free slot. */
    private long[] slots = new long[4];

    private int used;
    private boolean hasZero;
    private Set<String> texts = Set.of();
    private long chars;

    static DistinctValueSet of(Object state) {
        if (state instanceof DistinctValueSet set) {
            return set;
        }
        if (DistinctState.holdsIds(state)) {
            throw DistinctState.mixed();
        }
        DistinctValueSet set = new DistinctValueSet();
        set.merge(state);
        return set;
    }

    static long countShared(List<Object> states) {
        List<DistinctValueSet> sets = states.stream()
                .map(DistinctValueSet::of)
                .sorted(Comparator.comparingLong(DistinctValueSet::size))
                .toList();
        LongStream longs = sets.get(0).longs();
        Stream<String> texts = sets.get(0).texts.stream();
        for (DistinctValueSet other : sets.subList(1, sets.size())) {
            longs = longs.filter(other::contains);
            texts = texts.filter(other.texts::contains);
        }
        return longs.count() + texts.count();
    }

    long size() {
        return (long) longCount() + texts.size();
    }

    private int longCount() {
        return used + (hasZero ? 1 : 0);
    }

    /** The members, where they are the values of one column. */
    Vector values(SqlType type) {
        VectorBuilder values = new VectorBuilder(type, (int) size());
        longs().forEach(values::addLong);
        texts.forEach(text -> values.add(DistinctKeyEncoder.parse(text, type)));
        return values.build();
    }

    private LongStream longs() {
        LongStream others = Arrays.stream(slots).filter(value -> value != 0);
        return hasZero ? LongStream.concat(LongStream.of(0), others) : others;
    }

    private boolean contains(long value) {
        return value == 0 ? hasZero : slots[find(value)] != 0;
    }

    private int find(long value) {
        int mask = slots.length - 1;
        int at = ValueHashes.slot(value, Long.numberOfLeadingZeros(mask));
        while (slots[at] != value && slots[at] != 0) {
            at = (at + 1) & mask;
        }
        return at;
    }

    void add(long value) {
        if (value == 0) {
            hasZero = true;
            return;
        }
        int at = find(value);
        if (slots[at] == 0) {
            slots[at] = value;
            makeRoom(++used);
        }
    }

    void add(String text) {
        if (texts.isEmpty()) {
            texts = new HashSet<>();
        }
        if (texts.add(text)) {
            chars += text.length();
        }
    }

    private void makeRoom(int members) {
        if (2L * members <= slots.length) {
            return;
        }
        long[] old = slots;
        slots = new long[Math.multiplyExact(Integer.highestOneBit(members - 1), 4)];
        for (long value : old) {
            if (value != 0) {
                slots[find(value)] = value;
            }
        }
    }

    // Another set's longs come in hash order, and would pile up in a table that still had to grow.
    @Override
    public void merge(Object state) {
        if (state instanceof DistinctValueSet other) {
            makeRoom(used + other.used);
            other.longs().forEach(this::add);
            other.texts.forEach(this::add);
            return;
        }
        ByteBuffer bytes = ((ByteBuffer) state).slice().position(1);
        // A request from elsewhere may pass off any stored bytes as a set, so the count must not size a table
        // unchecked.
        int count = Objects.checkIndex(bytes.getInt(), bytes.remaining() / Long.BYTES + 1);
        makeRoom(used + count);
        for (int i = 0; i < count; i++) {
            add(bytes.getLong());
        }
        while (bytes.hasRemaining()) {
            int length = bytes.getInt();
            add(bytes.asCharBuffer().limit(length).toString());
            bytes.position(bytes.position() + Character.BYTES * length);
        }
    }

    @Override
    public ByteBuffer serialize() {
        long length = 1 + Integer.BYTES * (1L + texts.size()) + (long) Long.BYTES * longCount();
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(length + Character.BYTES * chars));
        bytes.put(TAG).putInt(longCount());
        longs().forEach(bytes::putLong);
        for (String text : texts) {
            bytes.putInt(text.length()).asCharBuffer().put(text);
            bytes.position(bytes.position() + Character.BYTES * text.length());
        }
        return bytes.flip();
    }

    @Override
    public long bytes() {
        return 56 + (long) Long.BYTES * slots.length + (long) TEXT_BYTES * texts.size() + chars;
    }
}
