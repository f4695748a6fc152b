package io.ashlar.builder;

import io.ashlar.builder.cubing.Chunk;
import io.ashlar.builder.cubing.CuboidTree;
import io.ashlar.builder.cubing.RangeMerge;
import io.ashlar.builder.cubing.Round;
import io.ashlar.builder.cubing.RoundPlanner;
import io.ashlar.builder.cubing.TreeWalk;
import io.ashlar.builder.cubing.Worker;
import io.ashlar.builder.flat.FlatTable;
import io.ashlar.builder.spark.Destination;
import io.ashlar.builder.spark.Shipped;
import io.ashlar.builder.spark.Step;
import io.ashlar.builder.spark.Tasks;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.PartWriter;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.catalog.StoredColumn;
import io.ashlar.storage.vector.Cursor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * Runs the cubing kernel on Spark, a job for each round, and writes each key range as a part.
 *
 * @param keys the columns that the nodes' keys stand for
 * @param states the columns that the nodes' states stand for; {@code gathering} has an entry for each
 * @param sources what the cuboids can be made from
 */
record Cubing(
        Site site,
        long facts,
        List<StoredColumn.Coded> keys,
        List<StoredColumn.State> states,
        List<SqlType> inputs,
        List<CuboidTree.State> gathering,
        List<CuboidTree.Node> sources) {
    private static final int PARENT_CHUNK_ROWS = 1 << 16;

    record Made(CuboidShape shape, List<Part> parts) {}

    /** {@code facts} is the sum of the range's row counts. */
    private record Written(int range, Shipped<Part> part, long facts) implements Serializable {}

    /**
     * Adds the cuboids to a manifest, making those that cannot be reused.
     *
     * @param rows the sources' rows, each chunk tagged with its source's position
     * @return the parts that were written
     */
    List<Part> fill(
            Manifest manifest, List<CuboidShape> shapes, Reuse reuse, JavaRDD<Chunk> rows, RoundPlanner.Sample sample) {
        List<CuboidShape> wanted =
                shapes.stream().filter(shape -> reuse.cuboid(shape).isEmpty()).toList();
        List<List<Part>> parts =
                facts == 0 || wanted.isEmpty() || site.request().dryRun()
                        ? Collections.nCopies(wanted.size(), List.of())
                        : make(wanted, rows, sample);
        Iterator<List<Part>> next = parts.iterator();
        for (CuboidShape shape : shapes) {
            Made made = reuse.cuboid(shape).orElseGet(() -> new Made(shape, next.next()));
            manifest.add(made.shape(), made.parts());
        }
        return parts.stream().flatMap(List::stream).toList();
    }

    private List<List<Part>> make(List<CuboidShape> wanted, JavaRDD<Chunk> rows, RoundPlanner.Sample sample) {
        Step step = site.step("Cubing");
        List<Integer> radices = keys.stream()
                .map(key -> key.dictionary().size() + (key.hasNulls() ? 1 : 0))
                .toList();
        CuboidTree tree = CuboidTree.plant(
                radices,
                inputs,
                gathering,
                sources,
                wanted.stream().map(this::node).toList());
        List<Round> rounds = new RoundPlanner(
                        tree, sample, site.tuning().bufferBytes(), site.spark().defaultParallelism())
                .rounds(site.tuning().strategy());

        List<List<Part>> parts =
                Stream.<List<Part>>generate(ArrayList::new).limit(wanted.size()).toList();
        long[] counted = new long[wanted.size()];
        List<JavaRDD<Serializable>> kept = new ArrayList<>();
        try {
            JavaRDD<Chunk> parents = rows;
            for (int i = 0; i < rounds.size(); i++) {
                Round round = rounds.get(i);
                boolean last = i == rounds.size() - 1;
                JavaRDD<Serializable> outputs = run(round, parents, site.facts(), last);
                if (!last) {
                    kept.add(Tasks.keep(outputs));
                }
                List<Written> all =
                        new ArrayList<>(step.share(i, rounds.size()).collect(Tasks.only(outputs, Written.class)));
                all.sort(Comparator.comparingInt(Written::range));
                for (Written written : all) {
                    int cuboid = round.ranges().get(written.range()).node() - sources.size();
                    parts.get(cuboid).add(written.part().get());
                    counted[cuboid] += written.facts();
                }
                parents = Tasks.only(outputs, Chunk.class);
            }
        } finally {
            kept.forEach(outputs -> outputs.unpersist(false));
        }
        if (Arrays.stream(counted).anyMatch(count -> count != facts)) {
            throw FlatTable.sourceChanged(site.star());
        }
        step.done();
        return parts;
    }

    private CuboidTree.Node node(CuboidShape shape) {
        return CuboidTree.Node.ofCuboid(
                shape.keys().stream().map(keys::indexOf).toList(),
                shape.states().stream().map(states::indexOf).toList(),
                shape.plan().rows(),
                shape.plan().bytes());
    }

    private static JavaRDD<Serializable> run(
            Round round, JavaRDD<Chunk> parents, Destination destination, boolean last) {
        Shipped<Round> shipped = new Shipped<>(round, Round.class);
        int[] partitionOf =
                round.ranges().stream().mapToInt(Round.Range::partition).toArray();
        JavaRDD<Chunk> shuffled = Tasks.shuffle(
                Tasks.run(parents, partition -> new TreeWalk(shipped.get())),
                round.partitions(),
                chunk -> partitionOf[chunk.tag()]);
        return Tasks.run(shuffled, partition -> writer(shipped.get(), destination, last));
    }

    private static Worker<Chunk, Serializable> writer(Round round, Destination destination, boolean last) {
        StoreHandle handle = Tasks.open(destination.store());
        return new RangeMerge<>(round, (range, rows, asParent) -> {
            int node = round.ranges().get(range).node();
            int keyWidth = round.tree().node(node).keys().size();
            List<Serializable> outputs = new ArrayList<>();
            try (PartWriter writer = destination.startPart(handle, keyWidth)) {
                writer.add(rows);
                // A cube's first measure is its row count.
                long facts = Arrays.stream(rows.column(keyWidth).longs(), 0, rows.size())
                        .sum();
                outputs.add(new Written(range, new Shipped<>(writer.finish(), Part.class), facts));
            }
            if (!last && round.tree().nodes().stream().anyMatch(other -> other.parent() == node)) {
                for (int from = 0; from < rows.size(); from += PARENT_CHUNK_ROWS) {
                    outputs.add(Chunk.of(node, asParent.slice(from, Math.min(rows.size(), from + PARENT_CHUNK_ROWS))));
                }
            }
            return Cursor.of(outputs);
        });
    }
}
