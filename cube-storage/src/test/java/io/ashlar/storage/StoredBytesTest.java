package io.ashlar.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.dictionary.Dictionaries;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.maintenance.StoreCheck;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.testkit.Mutations;
import io.ashlar.testkit.StoredSamples;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Blocks, indexes, dictionaries, manifests and roots, spoilt before their checksums and behind them. */
class StoredBytesTest {
    private record Stored(byte[] bytes, List<SqlType> types, List<StoredColumn> columns) {}

    private static final Store STORE = new LocalStoreProvider().open(StoredSamples.STORE);
    private static final String ROOT = "project-" + ChecksummedBlobs.label(Project.DEFAULT);

    @TempDir
    Path folder;

    @Test
    void aBlockWithItsOldChecksumIsRefusedOrTheSame() {
        List<Stored> blocks = blocks();
        Mutations.run(3000, random -> {
            Stored block = Mutations.pick(random, blocks);
            assertThat(values(decode(Mutations.bytes(random, block.bytes()), block)))
                    .isEqualTo(values(decode(block.bytes(), block)));
        });
    }

    @Test
    void aBlockWithANewChecksumIsReadOrRefusedWithItsStates() {
        List<Stored> blocks = blocks();
        Expr buyer = new Expr.Column("orders", "buyer", SqlType.VARCHAR);
        Expr qty = new Expr.Column("orders", "qty", SqlType.INTEGER);
        Expr half = new Expr.Literal(new BigDecimal("0.5"), SqlType.decimal(2, 1));
        Expr all = Expr.Literal.TRUE;
        List<AggregateCall> calls = List.of(
                new AggregateCall(AggregateCall.Kind.COUNT, List.of(buyer), true, all, SqlType.BIGINT),
                new AggregateCall(AggregateCall.Kind.APPROX_COUNT_DISTINCT, List.of(buyer), false, all, SqlType.BIGINT),
                new AggregateCall(AggregateCall.Kind.PERCENTILE_APPROX, List.of(qty, half), false, all, SqlType.DOUBLE),
                new AggregateCall(AggregateCall.Kind.VAR_POP, List.of(qty), false, all, SqlType.DOUBLE));
        assertThat(blocks.stream()
                        .flatMap(block -> block.columns().stream())
                        .filter(StoredColumn.State.class::isInstance)
                        .map(column -> ((StoredColumn.State) column).measure()))
                .containsAll(
                        calls.stream().flatMap(call -> call.measures().stream()).toList());
        Mutations.run(6000, random -> {
            Stored block = Mutations.pick(random, blocks);
            Batch rows = decode(ForgedBlocks.resealed(Mutations.bytes(random, block.bytes())), block);
            values(rows);
            for (int column = 0; column < block.columns().size(); column++) {
                if (block.columns().get(column) instanceof StoredColumn.State state && rows.size() > 0) {
                    Vector merged = Aggregation.foldNumbered(
                            state.measure().kind(),
                            AggregateSpec.Mode.STATES,
                            List.of(rows.column(column)),
                            new long[rows.size()],
                            1);
                    AggregateStates.serialize(Batch.of(merged));
                    for (AggregateCall call : calls) {
                        if (call.measures().equals(List.of(state.measure()))) {
                            AggregateStates.finish(call, List.of(merged));
                        }
                    }
                }
            }
        });
    }

    @Test
    void aBlobOrRootWithItsOldChecksumIsRefusedOrTheSame() {
        List<String> names = blobs("[a-z]+-.*");
        List<Object> intact = read(STORE);
        Mutations.run(100, random -> {
            String name = Mutations.pick(random, names);
            Store store = random.nextInt(8) == 0
                    ? with(
                            "root",
                            ROOT,
                            Mutations.bytes(random, STORE.root(ROOT).orElseThrow()))
                    : with(
                            "blob",
                            name,
                            Mutations.bytes(random, STORE.blob(name).orElseThrow()));
            assertThat(read(store)).isEqualTo(intact);
        });
    }

    @Test
    void anIndexOrDictionaryWithANewChecksumIsReadOrRefused() {
        List<String> names = blobs("(index|values|integers|padded)-.*");
        Mutations.run(200, random -> {
            String name = Mutations.pick(random, names);
            read(withBlob(name, ForgedBlocks.resealed(Mutations.bytes(random, content(name)))));
        });
    }

    @Test
    void aManifestOrRootWithANewChecksumIsReadOrRefused() {
        List<String> names = blobs("(model|segment|lookup|ledger)-.*");
        String root = new String(
                Json.write(new RootFile(STORE, ROOT).parse(STORE.root(ROOT).orElseThrow(), Object.class)), UTF_8);
        Mutations.run(300, random -> {
            String name = Mutations.pick(random, names);
            if (random.nextInt(8) == 0) {
                byte[] json = Mutations.json(random, root).getBytes(UTF_8);
                read(with(
                        "root",
                        ROOT,
                        "{\"format\":1,\"crc32c\":\"%08x\",\"content\":%s}\n"
                                .formatted(StorageFormat.checksum(ByteBuffer.wrap(json)), new String(json, UTF_8))
                                .getBytes(UTF_8)));
            } else {
                read(withBlob(
                        name,
                        random.nextInt(8) == 0
                                ? Mutations.bytes(random, content(name))
                                : Mutations.json(random, new String(content(name), UTF_8))
                                        .getBytes(UTF_8)));
            }
        });
    }

    /** The catalog, a check of each segment, and the values of each dictionary. */
    private static List<Object> read(Store store) {
        Project project = new Catalog(store, Project.DEFAULT).current();
        project.models().forEach(project::answering);
        project.lost().forEach(lost -> {
            throw lost.refusal();
        });
        List<Object> found = new ArrayList<>(List.of(project));
        List<Segment> segments = Stream.concat(
                        project.lookups().stream().map(LookupSnapshot::rows),
                        project.models().stream().flatMap(model -> model.segments().stream()))
                .toList();
        if (segments.stream().anyMatch(LostSegmentPlaceholders::isLost)) {
            throw new AshlarException(AshlarException.Code.DAMAGED, "A segment is lost.");
        }
        StoreCheck check = new StoreCheck(store);
        project.models().forEach(check::distinctDictionaries);
        segments.forEach(segment -> check.segment("A segment", segment));
        if (!check.faults().isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.DAMAGED, check.faults().get(0));
        }
        for (Segment segment : segments) {
            for (StoredColumn column : segment.columns()) {
                if (column instanceof StoredColumn.Coded coded) {
                    DictionaryRef ref = coded.dictionary();
                    found.add(Dictionaries.open(store, new MemoryCache(1 << 20), ref)
                            .values(0, Math.min(ref.size(), Block.MAX_ROWS))
                            .toList());
                }
            }
        }
        return found;
    }

    /** The sample's, and one that is long enough for every form of a sequence. */
    private List<Stored> blocks() {
        List<Stored> blocks = new ArrayList<>();
        Segment segment = new Catalog(STORE, Project.DEFAULT)
                .current()
                .models()
                .get(0)
                .segments()
                .get(0);
        for (Cuboid cuboid : segment.cuboids()) {
            List<StoredColumn> columns =
                    cuboid.columns().stream().map(segment.columns()::get).toList();
            List<SqlType> types = columns.stream()
                    .map(column -> column instanceof StoredColumn.State state ? state.storedType() : SqlType.INTEGER)
                    .toList();
            blocks.add(new Stored(firstBlock(STORE, cuboid.parts().get(0)), types, columns));
        }
        List<Vector> forms = new ArrayList<>();
        for (LongUnaryOperator form :
                List.<LongUnaryOperator>of(i -> 3 * i, i -> i / 70, i -> i * i % 11, i -> 1L << (i * i % 5 * 15))) {
            forms.add(Vector.ofLongs(
                    SqlType.BIGINT, LongStream.range(0, 300).map(form).toArray()));
        }
        forms.add(Vector.of(
                SqlType.VARCHAR,
                IntStream.range(0, 300)
                        .mapToObj(i -> i % 9 == 0 ? null : "é" + i % 5)
                        .toList()));
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString());
                PartWriter writer = new PartWriter(handle.store(), "forms", "", 0)) {
            writer.add(new Batch(300, forms));
            blocks.add(new Stored(
                    firstBlock(handle.store(), writer.finish()),
                    forms.stream().map(Vector::type).toList(),
                    List.of()));
        }
        return blocks;
    }

    private static byte[] firstBlock(Store store, Part part) {
        return store.read(part, BlockIndex.read(store, part), new int[1], new BitSet())
                .next()
                .encoded()
                .toArray();
    }

    private static Batch decode(byte[] bytes, Stored block) {
        return BlockCodec.decode(ByteBuffer.wrap(bytes), block.types(), Block.MAX_ROWS);
    }

    private static List<List<Object>> values(Batch rows) {
        return rows.columns().stream().map(Vector::toList).toList();
    }

    private static List<String> blobs(String pattern) {
        return STORE.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> name.matches(pattern))
                .sorted()
                .toList();
    }

    private static byte[] content(String name) {
        ByteBuffer content = ChecksummedBlobs.get(STORE, name);
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        return bytes;
    }

    private static Store withBlob(String name, byte[] content) {
        List<byte[]> framed = new ArrayList<>();
        ChecksummedBlobs.put(
                Reflection.newProxy(Store.class, (proxy, put, arguments) -> framed.add((byte[]) arguments[1])),
                name,
                content);
        return with("blob", name, framed.get(0));
    }

    /** The store, as it would be if a root or a blob held other bytes. */
    private static Store with(String method, String name, byte[] bytes) {
        return Reflection.newProxy(Store.class, (proxy, called, arguments) -> {
            try {
                return called.getName().equals(method) && arguments[0].equals(name)
                        ? Optional.of(bytes)
                        : called.invoke(STORE, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
