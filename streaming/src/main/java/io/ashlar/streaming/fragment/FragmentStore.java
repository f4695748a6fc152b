package io.ashlar.streaming.fragment;

import com.google.common.collect.MapMaker;
import com.google.common.primitives.Ints;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Cursor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A receiver's fragments, laid over the store that has the lookups, so that they are scanned as any segment is. A
 * fragment can be read for as long as something refers to it.
 */
public final class FragmentStore extends OverlayStore {
    private static final int CACHE_SHARE = 8;

    private final Map<String, Fragment> byPart = new MapMaker().weakValues().makeMap();
    private final StoreHandle handle =
            StoreHandle.over(this, Runtime.getRuntime().maxMemory() / CACHE_SHARE);

    public FragmentStore(Store base) {
        super(base);
    }

    public StoreHandle handle() {
        return handle;
    }

    Fragment register(Fragment fragment) {
        Stream.concat(Stream.ofNullable(fragment.segment().raw()), fragment.segment().cuboids().stream())
                .flatMap(cuboid -> cuboid.parts().stream())
                .forEach(part -> byPart.put(part.id(), fragment));
        return fragment;
    }

    /** A dictionary's page is named by its content, so any sound fragment that has it will do. */
    @Override
    public Optional<byte[]> blob(String name) {
        Fragment indexed =
                BlockIndex.partOf(name).map(part -> byPart.get(part.id())).orElse(null);
        for (Fragment fragment : indexed == null ? byPart.values() : List.of(indexed)) {
            ByteBuffer section = fragment.section(name);
            if (section != null && (indexed != null || !fragment.isKnownDamaged())) {
                byte[] bytes = new byte[section.remaining()];
                section.get(bytes);
                return Optional.of(bytes);
            }
        }
        return super.blob(name);
    }

    @Override
    public Cursor<Block> read(Part part, BlockIndex index, int[] blocks, BitSet columns) {
        if (!part.space().equals(Fragment.SPACE)) {
            return super.read(part, index, blocks, columns);
        }
        ByteBuffer bytes = Objects.requireNonNull(holder(part).section(part.id()));
        return Cursor.of(Ints.asList(blocks))
                .map(block -> Block.of(bytes.slice((int) index.offset(block), index.length(block))));
    }

    @Override
    public int[] narrow(Part part, int[] blocks, List<ScanSelection.ColumnFilter> filters) {
        int[] left = blocks;
        for (ScanSelection.ColumnFilter filter :
                part.space().equals(Fragment.SPACE) ? filters : List.<ScanSelection.ColumnFilter>of()) {
            ByteBuffer index = holder(part).section(InvertedIndex.name(part, filter.column()));
            if (index != null) {
                left = Arrays.stream(left)
                        .filter(InvertedIndex.blocks(index, part.blocks(), filter.values())::get)
                        .toArray();
            }
        }
        return left;
    }

    private Fragment holder(Part part) {
        return Objects.requireNonNull(byPart.get(part.id()));
    }
}
