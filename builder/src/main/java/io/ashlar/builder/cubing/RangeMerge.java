package io.ashlar.builder.cubing;

import io.ashlar.builder.cubing.CuboidTree.Node;
import io.ashlar.storage.aggregate.States;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The second half of a round. It merges all that was sent to each key range, and hands the ranges on one by one. */
public final class RangeMerge<O> implements Worker<Chunk, O> {
    /** Takes a finished range. */
    @FunctionalInterface
    public interface Sink<O> {
        /** The rows are sorted, their keys are distinct and their opaque states are bytes. */
        Cursor<O> accept(int range, Batch rows);
    }

    private final Round round;
    private final Sink<O> sink;
    private final Map<Integer, List<Chunk>> received = new TreeMap<>();
    private long merged;
    private long unmerged;

    public RangeMerge(Round round, Sink<O> sink) {
        this.round = round;
        this.sink = sink;
    }

    @Override
    public Cursor<O> accept(Chunk chunk) {
        // Waiting for as much again as is held keeps the work linear when a range is larger than was estimated.
        if (unmerged >= Math.max(round.bufferBytes(), merged)) {
            compact();
        }
        received.computeIfAbsent(chunk.tag(), range -> new ArrayList<>()).add(chunk);
        unmerged += weight(chunk);
        return Worker.nothing();
    }

    @Override
    public Cursor<O> finish() {
        return Cursor.concat(
                List.copyOf(received.entrySet()), range -> sink.accept(range.getKey(), merge(range.getValue())));
    }

    private void compact() {
        merged = 0;
        unmerged = 0;
        received.forEach((range, chunks) -> {
            if (chunks.size() > 1) {
                Batch rows = merge(chunks);
                chunks.clear();
                chunks.add(Chunk.of(range, rows));
            }
            merged += weight(chunks.get(0));
        });
    }

    private Batch merge(List<Chunk> chunks) {
        CuboidTree tree = round.tree();
        Node node = tree.node(round.ranges().get(chunks.get(0).tag()).node());
        Columns rows = Columns.of(chunks, tree.types(node));
        return chunks.size() == 1 ? rows.toBatch() : States.serialize(Rollup.of(tree, node, rows, node));
    }

    private long weight(Chunk chunk) {
        return round.weight(round.ranges().get(chunk.tag()).node(), chunk);
    }
}
