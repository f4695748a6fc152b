package io.ashlar.builder.cubing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import io.ashlar.storage.aggregate.States;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * The first half of a round. It buffers rows of one node, tagged with that node, walks the round's cuboids beneath it
 * depth first, and cuts what it makes into key ranges.
 */
public final class TreeWalk implements Worker<Chunk, Chunk> {
    private final Round round;
    private final CuboidTree tree;
    private final SetMultimap<Integer, Integer> children = LinkedHashMultimap.create();
    private final ListMultimap<Integer, Integer> ranges = ArrayListMultimap.create();
    private List<Chunk> buffer = new ArrayList<>();
    private long buffered;

    public TreeWalk(Round round) {
        this.round = round;
        this.tree = round.tree();
        for (int range = 0; range < round.ranges().size(); range++) {
            int node = round.ranges().get(range).node();
            children.put(tree.node(node).parent(), node);
            ranges.put(node, range);
        }
    }

    @Override
    public Cursor<Chunk> accept(Chunk chunk) {
        boolean full = buffered >= round.bufferBytes()
                || (!buffer.isEmpty() && buffer.get(0).tag() != chunk.tag());
        Cursor<Chunk> made = full ? finish() : Worker.nothing();
        if (chunk.rows() > 0) {
            buffer.add(chunk);
            buffered += round.weight(chunk.tag(), chunk);
        }
        return made;
    }

    @Override
    public Cursor<Chunk> finish() {
        if (buffer.isEmpty()) {
            return Worker.nothing();
        }
        int node = buffer.get(0).tag();
        Columns rows = Columns.of(buffer, tree.types(tree.node(node)));
        buffer = new ArrayList<>();
        buffered = 0;
        return beneath(node, rows);
    }

    private Cursor<Chunk> beneath(int parent, Columns rows) {
        Rollup rollup = new Rollup(tree, tree.node(parent), rows);
        return Cursor.concat(List.copyOf(children.get(parent)), child -> {
            Batch made = rollup.to(tree.node(child));
            return Cursor.concat(List.of(Cursor.of(cut(child, made)), beneath(child, Columns.of(made))), each -> each);
        });
    }

    private List<Chunk> cut(int node, Batch sorted) {
        List<Chunk> chunks = new ArrayList<>();
        int from = 0;
        for (int range : ranges.get(node)) {
            List<Long> end = round.ranges().get(range).end();
            int to =
                    end == null ? sorted.size() : Searches.first(from, sorted.size(), row -> reaches(sorted, row, end));
            if (to > from) {
                chunks.add(Chunk.of(range, States.serialize(sorted.slice(from, to))));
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
