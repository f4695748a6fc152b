package io.ashlar.builder.cubing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * The first half of a round. It buffers rows of one node, tagged with that node, walks the round's cuboids beneath it
 * depth first, and cuts what it makes into key ranges.
 */
public final class CuboidTreeWalk implements TaskWorker<EncodedChunk, EncodedChunk> {
    private final CubingRound round;
    private final CuboidTree tree;
    private final SetMultimap<Integer, Integer> children = LinkedHashMultimap.create();
    private final ListMultimap<Integer, Integer> ranges = ArrayListMultimap.create();
    private List<EncodedChunk> buffer = new ArrayList<>();
    private long buffered;

    public CuboidTreeWalk(CubingRound round) {
        this.round = round;
        this.tree = round.tree();
        for (int range = 0; range < round.ranges().size(); range++) {
            int node = round.ranges().get(range).node();
            children.put(tree.node(node).parent(), node);
            ranges.put(node, range);
        }
    }

    @Override
    public Cursor<EncodedChunk> accept(EncodedChunk chunk) {
        boolean full = buffered >= round.bufferBytes()
                || (!buffer.isEmpty() && buffer.get(0).tag() != chunk.tag());
        Cursor<EncodedChunk> made = full ? finish() : TaskWorker.nothing();
        if (chunk.rows() > 0) {
            buffer.add(chunk);
            buffered += round.weight(chunk.tag(), chunk);
        }
        return made;
    }

    @Override
    public Cursor<EncodedChunk> finish() {
        if (buffer.isEmpty()) {
            return TaskWorker.nothing();
        }
        int node = buffer.get(0).tag();
        LazyColumns rows = LazyColumns.of(buffer, tree.types(tree.node(node)));
        buffer = new ArrayList<>();
        buffered = 0;
        return beneath(node, rows);
    }

    private Cursor<EncodedChunk> beneath(int parent, LazyColumns rows) {
        CuboidRows rollup = new CuboidRows(tree, tree.node(parent), rows);
        return Cursor.concat(List.copyOf(children.get(parent)), child -> {
            Batch made = rollup.to(tree.node(child));
            return Cursor.concat(
                    List.of(Cursor.of(cut(child, made)), beneath(child, LazyColumns.of(made))), each -> each);
        });
    }

    private List<EncodedChunk> cut(int node, Batch sorted) {
        List<EncodedChunk> chunks = new ArrayList<>();
        int from = 0;
        for (int range : ranges.get(node)) {
            List<Long> end = round.ranges().get(range).end();
            int to = end == null
                    ? sorted.size()
                    : BinarySearch.first(from, sorted.size(), row -> reaches(sorted, row, end));
            if (to > from) {
                chunks.add(EncodedChunk.of(range, AggregateStates.serialize(sorted.slice(from, to))));
            }
            from = to;
        }
        return chunks;
    }

    private static boolean reaches(Batch rows, int row, List<Long> key) {
        int order = 0;
        for (int column = 0; column < key.size() && order == 0; column++) {
            order = Long.compare(rows.column(column).longs()[row], key.get(column));
        }
        return order >= 0;
    }
}
