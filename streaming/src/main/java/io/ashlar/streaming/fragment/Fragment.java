package io.ashlar.streaming.fragment;

import com.google.common.collect.Lists;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A chunk as an immutable segment, on the heap or mapped from a file. Its offsets are part of the same bytes as its
 * rows, so neither is ever stored without the other.
 *
 * <p>Bytes: the sections, which are blobs and parts; the header as JSON; its length; and a CRC-32C of all before.
 */
public final class Fragment {
    static final String SPACE = "live";
    static final String SET_ASIDE = "set-aside";
    static final int TRAILER = 2 * Integer.BYTES;

    record Section(int at, int length) {}

    /** The segment's first columns are the raw rows', in order. */
    record Header(
            int format, long from, long to, EventSummary summary, Segment segment, Map<String, Section> sections) {}

    private final Header header;
    private final ByteBuffer bytes;
    private volatile boolean damaged;

    Fragment(Header header, ByteBuffer bytes) {
        this.header = header;
        this.bytes = bytes;
    }

    /** Maps a file, which stays readable after it is deleted. Empty if it is damaged, or of a later format. */
    static Optional<Fragment> open(Path file) throws IOException {
        ByteBuffer bytes = map(file);
        if (!isIntact(bytes)) {
            return Optional.empty();
        }
        int end = bytes.limit() - Integer.BYTES;
        byte[] json = new byte[bytes.getInt(end - Integer.BYTES)];
        bytes.get(end - Integer.BYTES - json.length, json);
        return Optional.of(new Fragment(Json.read(json, Header.class), bytes))
                .filter(read -> read.header.format <= StorageFormat.BLOCK_VERSION);
    }

    /** Syncs the bytes to a new file, and gives the same fragment as mapped from there. */
    Fragment save(Path draft) throws IOException {
        byte[] json = Json.write(header);
        ByteBuffer whole = ByteBuffer.allocate(bytes.limit() + json.length + TRAILER)
                .put(bytes.duplicate())
                .put(json)
                .putInt(json.length);
        whole.putInt(StorageFormat.checksum(whole.slice(0, whole.position()))).flip();
        try (FileChannel out = FileChannel.open(
                draft, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE)) {
            while (whole.hasRemaining()) {
                out.write(whole);
            }
            out.force(true);
        }
        return new Fragment(header, map(draft));
    }

    /** For one that is mapped from a file. */
    boolean isIntact() {
        damaged = !isIntact(bytes);
        return !damaged;
    }

    /** Whether {@link #isIntact} has found it not to be. */
    boolean isKnownDamaged() {
        return damaged;
    }

    private static boolean isIntact(ByteBuffer file) {
        int end = file.limit() - Integer.BYTES;
        return file.limit() >= TRAILER && file.getInt(end) == StorageFormat.checksum(file.slice(0, end));
    }

    private static ByteBuffer map(Path file) throws IOException {
        try (FileChannel in = FileChannel.open(file)) {
            return in.map(FileChannel.MapMode.READ_ONLY, 0, in.size());
        }
    }

    public long from() {
        return header.from;
    }

    public long to() {
        return header.to;
    }

    public EventSummary summary() {
        return header.summary;
    }

    public Segment segment() {
        return header.segment;
    }

    long bytes() {
        return bytes.limit();
    }

    @Nullable
    ByteBuffer section(String name) {
        Section section = header.sections.get(name);
        return section == null ? null : bytes.slice(section.at, section.length);
    }

    /** All that it holds, decoded. */
    public EventChunk read(StoreHandle handle) {
        try {
            return decode(handle);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private EventChunk decode(StoreHandle handle) {
        List<StoredColumn> columns = segment().columns();
        Cuboid raw = Objects.requireNonNull(segment().raw());
        List<ScanInput> inputs = new ArrayList<>();
        List<Expr> read = new ArrayList<>();
        for (int column : raw.columns()) {
            inputs.add(new ScanInput.Stored(column, columns.get(column).storedType()));
            read.add(new Expr.Input(column, columns.get(column).storedType()));
        }
        List<Batch> blocks = new ArrayList<>();
        CuboidScan.of(handle, raw, List.of())
                .readSome(
                        new ScanSelection(List.of(), inputs, Expr.Literal.TRUE),
                        read,
                        QueryControl.unlimited(),
                        unused -> {})
                .drain(blocks::add);
        Batch stored = Batch.concat(Lists.transform(read, Expr::type), blocks);
        List<Vector> values = new ArrayList<>(stored.columns());
        for (int column : raw.columns()) {
            if (columns.get(column) instanceof StoredColumn.Coded coded) {
                values.set(column, handle.dictionary(coded.dictionary()).decode(values.get(column)));
            }
        }
        List<RejectedEvent> setAside = summary().setAside() == 0
                ? List.of()
                : List.of(ChecksummedBlobs.getJson(
                        handle.store(), SET_ASIDE + "-" + segment().id(), RejectedEvent[].class));
        return new EventChunk(
                from(),
                to(),
                new Batch(stored.size(), values),
                setAside,
                summary().expired(),
                summary().checkpoints());
    }
}
