package io.ashlar.engine.join;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Morsel;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.spill.HashPartitioner;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one join. The build side becomes a hash table, and the probe side streams past it. If the table would not fit,
 * both sides are dealt to partitions on disk and joined pair by pair. A partition that is still too large, as one
 * frequent key makes it, is joined a part at a time.
 */
final class HashJoin {
    private final JoinSpec spec;
    private final TaskContext task;

    HashJoin(JoinSpec spec, TaskContext task) {
        this.spec = spec;
        this.task = task;
    }

    /** The build side is released. */
    Pipeline run(Pipeline probe, RowBuffer build) {
        int bytesPerRow = bytesPerRow(build);
        if (build.fits(bytesPerRow, task)) {
            return inMemory(probe, build);
        }
        if (spec.keys().isEmpty()) {
            RowBuffer kept = RowBuffer.collect(probe, spec.probeTypes(), task);
            return Pipeline.serial(() -> inParts(kept, build)).onClose(() -> {
                kept.release();
                build.release();
            });
        }
        double partitions = 1.25 * (double) (build.bytes() + build.rows() * bytesPerRow) / (double) task.laneBytes();
        PageStore store = PageStore.onDisk(task);
        List<RowBuffer> builds = new HashPartitioner(partitions, 0, spec::buildKeys, store)
                .partition(build.drain(), spec.buildTypes(), task);
        List<RowBuffer> probes =
                new HashPartitioner(partitions, 0, spec::probeKeys, store).partition(probe, spec.probeTypes(), task);
        return Pipeline.of(IntStream.range(0, builds.size())
                        .<Morsel>mapToObj(i -> () -> inParts(probes.get(i), builds.get(i)))
                        .toList())
                .onClose(store::close);
    }

    /** What a table takes beside its rows. Keys of text may have to be decoded, if the probe side's codes are others. */
    private int bytesPerRow(RowBuffer build) {
        if (build.rows() == 0
                || spec.keys().stream()
                        .noneMatch(key -> TypeCoercion.isText(key.right().type()))) {
            return JoinHashTable.BYTES_PER_ROW;
        }
        return JoinHashTable.BYTES_PER_ROW
                + (int) spec.buildKeys(build.pages().get(0).read().slice(0, 1)).stream()
                        .mapToLong(Vector::decodedBytes)
                        .sum();
    }

    private Pipeline inMemory(Pipeline probe, RowBuffer build) {
        OperatorMemory memory = new OperatorMemory(task);
        JoinHashTable table = new JoinHashTable(spec, build.load(memory), memory, task);
        Pipeline pairs = probe.flatMap(batch -> new JoinProbe(spec, table, batch, new BitSet(), true, task.control()));
        Pipeline all = spec.mode().keepsBuildRows()
                ? Pipeline.concat(
                        List.of(
                                pairs,
                                Pipeline.ofRange(0, table.rows.size(), (from, to) -> unmatched(table, from, to))),
                        part -> part)
                : pairs;
        return all.onClose(memory::close);
    }

    private Cursor<Batch> inParts(RowBuffer probe, RowBuffer build) {
        List<RowBuffer> parts = build.rows() == 0 ? List.of(build) : build.split(task.laneBytes(), bytesPerRow(build));
        List<BitSet> matched =
                Stream.generate(() -> new BitSet(0)).limit(probe.pages().size()).toList();
        return Cursor.concat(IntStream.range(0, parts.size()).boxed().toList(), part -> {
                    OperatorMemory memory = new OperatorMemory(task);
                    JoinHashTable table =
                            new JoinHashTable(spec, parts.get(part).load(memory), memory, task);
                    Cursor<Batch> pairs = Cursor.concat(
                            IntStream.range(0, matched.size()).boxed().toList(),
                            page -> new JoinProbe(
                                    spec,
                                    table,
                                    probe.pages().get(page).read(),
                                    matched.get(page),
                                    part == parts.size() - 1,
                                    task.control()));
                    Cursor<Batch> rest = Batches.slices(
                            0, table.matched.length, Batches.ROWS, (from, to) -> unmatched(table, from, to));
                    return Cursor.concat(List.of(pairs, rest), some -> some).onClose(memory::close);
                })
                .onClose(probe::release);
    }

    private Batch unmatched(JoinHashTable table, int from, int to) {
        int[] rows = new int[to - from];
        int count = 0;
        for (int row = from; row < to; row++) {
            rows[count] = row;
            count += table.matched[row] ? 0 : 1;
        }
        return spec.withoutProbe(table.rows.take(rows, count));
    }
}
