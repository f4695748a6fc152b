package io.ashlar.tck;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches all of a store for a value, whatever refers to it or does not: in its bytes, and in every block decoded. */
public final class Traces {
    private Traces() {}

    /** The kinds of object that hold the value, such as {@code values}, {@code index} and {@code part}. */
    public static Set<String> inStore(String location, Object value) {
        Set<String> kinds = new TreeSet<>();
        try (StoreHandle handle = StoreHandle.open(location)) {
            Store store = handle.store();
            store.roots().stream()
                    .filter(root -> holds(store.root(root).orElseThrow(), value))
                    .forEach(root -> kinds.add("root"));
            for (Store.Listed blob : store.blobs()) {
                String name = blob.name();
                String kind = name.substring(0, name.indexOf('-') < 0 ? name.length() : name.indexOf('-'));
                if (holds(store.blob(name).orElse(new byte[0]), value)
                        || (Set.of("values", "integers", "padded", "index").contains(kind)
                                && holds(block(store, name), value))) {
                    kinds.add(kind);
                }
                BlockIndex.partOf(name)
                        .filter(part -> holds(store, name, part, value))
                        .ifPresent(part -> kinds.add("part"));
            }
        }
        if (!location.contains("://") && !inFiles(Path.of(location), value).isEmpty()) {
            kinds.add("file");
        }
        return kinds;
    }

    /** The files beneath a folder whose bytes spell the value. */
    public static List<Path> inFiles(Path folder, Object value) {
        try (Stream<Path> files = Files.walk(folder)) {
            List<Path> found = new ArrayList<>();
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (holds(Files.readAllBytes(file), value)) {
                    found.add(file);
                }
            }
            return found;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Block block(Store store, String blob) {
        return Block.of(ChecksummedBlobs.get(store, blob));
    }

    /** The index has a row for each block, and that gives the block's rows and length. */
    private static boolean holds(Store store, String indexBlob, BlockIndex.PartName name, Object value) {
        Block listed = block(store, indexBlob);
        ToLongFunction<Integer> sum = column -> IntStream.range(0, listed.rows())
                .mapToLong(row -> listed.longAt(column, row))
                .sum();
        Part part = new Part(name.space(), name.id(), listed.rows(), sum.applyAsLong(1), sum.applyAsLong(2));
        BlockIndex index = BlockIndex.read(store, part);
        BitSet all = new BitSet();
        all.set(0, index.columns());
        List<Boolean> found = new ArrayList<>();
        store.read(part, index, IntStream.range(0, part.blocks()).toArray(), all)
                .drain(block -> found.add(holds(block, value)));
        return found.contains(true);
    }

    private static boolean holds(Block block, Object value) {
        return IntStream.range(0, block.columns())
                .mapToObj(column ->
                        block.read(column, block.isLongs(column) ? SqlType.BIGINT : SqlType.VARCHAR, 0, block.rows()))
                .anyMatch(values -> IntStream.range(0, values.size())
                        .anyMatch(row -> String.valueOf(values.get(row)).contains(value.toString())));
    }

    private static boolean holds(byte[] bytes, Object value) {
        return new String(bytes, StandardCharsets.ISO_8859_1).contains(value.toString());
    }
}
