package io.ashlar.builder.pipeline;

import io.ashlar.builder.cubing.EncodedChunk;
import io.ashlar.builder.cubing.TaskWorker;
import io.ashlar.builder.flat.DictionaryDomain;
import io.ashlar.builder.flat.FlatTable;
import io.ashlar.builder.flat.FlatTableSpec;
import io.ashlar.builder.spark.JsonSerialized;
import io.ashlar.builder.spark.SparkStep;
import io.ashlar.builder.spark.SparkTasks;
import io.ashlar.builder.stats.DistinctValueCollector;
import io.ashlar.builder.stats.DistinctValues;
import io.ashlar.schema.star.Dimension;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.dictionary.DictionaryWriter;
import io.ashlar.storage.distinct.DistinctIdLookup;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * Writes a sorted dictionary: on the driver when a {@link DistinctValueCollector} listed its values, and else in tasks,
 * a range each.
 */
final class DictionaryBuild {
    /** {@code known} holds values to leave out, and {@code limit} is about how many a task holds. */
    private record Spec(
            FlatTableSpec flatSpec,
            DictionaryDomain domain,
            Dimension.Encoding encoding,
            List<DictionaryRef> known,
            int limit) {
        Vector ordered(StoreHandle handle, Vector values) {
            Vector sorted = DistinctValues.sort(values);
            return known.isEmpty()
                    ? sorted
                    : new DistinctIdLookup(handle, new DistinctDictionary(domain.args(), known, Map.of(), 0))
                            .missing(sorted);
        }
    }

    private DictionaryBuild() {}

    /** A dictionary of a surveyed domain's values, other than those in the {@code known} dictionaries. */
    static DictionaryRef write(
            BuildContext context,
            CachedRows rows,
            DictionaryDomain domain,
            Dimension.Encoding encoding,
            List<DictionaryRef> known,
            SparkStep step) {
        Spec spec = new Spec(
                rows.flatSpec(), domain, encoding, known, context.tuning().valueLimit(domain.type(), 2));
        DistinctValueCollector.Result distinctValues = rows.distinctValues(domain);
        Vector values = distinctValues.values().column(0, domain.type());
        Store store = context.handle().store();
        if (distinctValues.isComplete()) {
            return DictionaryWriter.write(store, spec.ordered(context.handle(), values), encoding);
        }
        long wanted = Math.max(
                context.spark().defaultParallelism(),
                (distinctValues.distinct() + distinctValues.extraWeight()) / spec.limit() + 1);
        EncodedChunk starts = EncodedChunk.of(0, Batch.of(starts(values, wanted)));
        JsonSerialized<Spec> serialized = new JsonSerialized<>(spec, Spec.class);
        JavaRDD<EncodedChunk> ranges = SparkTasks.shuffle(
                SparkTasks.run(rows.chunks(), partition -> new Splitter(serialized.get(), starts)),
                starts.rows() + 1,
                EncodedChunk::tag);
        List<DictionaryWriter.Page> pages =
                step.collect(SparkTasks.run(ranges, partition -> new PageWriter(serialized.get())));
        return DictionaryWriter.join(store, domain.type(), pages);
    }

    /** The first value of each range but the first. */
    private static Vector starts(Vector sample, long wantedRanges) {
        DistinctValues distinct = new DistinctValues(sample.type());
        distinct.add(sample);
        Vector sorted = DistinctValues.sort(distinct.values());
        long ranges = Math.min(wantedRanges, sorted.size());
        int[] rows = IntStream.range(1, (int) ranges)
                .map(range -> (int) ((long) range * sorted.size() / ranges))
                .toArray();
        return sorted.take(rows, rows.length);
    }

    /** Sends each distinct value to its range. */
    private static final class Splitter implements TaskWorker<EncodedChunk, EncodedChunk> {
        private final Spec spec;
        private final Vector starts;
        private final FlatTable table;
        private DistinctValues distinct;

        Splitter(Spec spec, EncodedChunk starts) {
            this.spec = spec;
            this.starts = starts.column(0, spec.domain().type());
            this.table = new FlatTable(
                    spec.flatSpec(), SparkTasks.open(spec.flatSpec().store()));
            this.distinct = new DistinctValues(spec.domain().type());
        }

        @Override
        public Cursor<EncodedChunk> accept(EncodedChunk chunk) {
            distinct.add(table.rows(chunk).counted(spec.domain().args()));
            return distinct.weight() < spec.limit() ? TaskWorker.nothing() : finish();
        }

        @Override
        public Cursor<EncodedChunk> finish() {
            Vector values = distinct.values();
            distinct = new DistinctValues(values.type());
            List<VectorBuilder> ranges = Stream.generate(() -> new VectorBuilder(values.type(), 0))
                    .limit(starts.size() + 1L)
                    .toList();
            for (int row = 0; row < values.size(); row++) {
                ranges.get(rangeOf(values, row)).add(values, row);
            }
            return Cursor.of(IntStream.range(0, ranges.size())
                    .filter(range -> ranges.get(range).size() > 0)
                    .mapToObj(range ->
                            EncodedChunk.of(range, Batch.of(ranges.get(range).build())))
                    .toList());
        }

        private int rangeOf(Vector values, int row) {
            return BinarySearch.first(0, starts.size(), start -> values.compare(row, starts, start) < 0);
        }
    }

    private static final class PageWriter implements TaskWorker<EncodedChunk, DictionaryWriter.Page> {
        private final Spec spec;
        private final DistinctValues distinct;

        PageWriter(Spec spec) {
            this.spec = spec;
            this.distinct = new DistinctValues(spec.domain().type());
        }

        @Override
        public Cursor<DictionaryWriter.Page> accept(EncodedChunk chunk) {
            distinct.add(chunk.column(0, spec.domain().type()));
            return TaskWorker.nothing();
        }

        @Override
        public Cursor<DictionaryWriter.Page> finish() {
            StoreHandle handle = SparkTasks.open(spec.flatSpec().store());
            return Cursor.of(DictionaryWriter.writePages(
                    handle.store(), spec.ordered(handle, distinct.values()), spec.encoding()));
        }
    }
}
