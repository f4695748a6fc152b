package io.ashlar.builder;

import io.ashlar.builder.cubing.Chunk;
import io.ashlar.builder.cubing.Worker;
import io.ashlar.builder.flat.Domain;
import io.ashlar.builder.flat.FlatTable;
import io.ashlar.builder.flat.Flattening;
import io.ashlar.builder.flat.Repeats;
import io.ashlar.builder.spark.Shipped;
import io.ashlar.builder.spark.Step;
import io.ashlar.builder.spark.Tasks;
import io.ashlar.builder.stats.Census;
import io.ashlar.builder.stats.FlatStatistics;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** A table's rows, kept after one reading, and the distinct values that were found on the way. */
final class SurveyedRows implements AutoCloseable {
    private record Spec(Flattening flattening, List<Domain> domains, Tuning tuning) {
        List<Census> startCensuses() {
            return domains.stream()
                    .map(domain -> new Census(domain.type(), tuning.valueLimit(domain.type(), domains.size())))
                    .toList();
        }
    }

    private record Findings(long rows, long bytes, BitSet columnsWithNulls, List<Census.Result> censuses)
            implements Serializable {}

    private final Spec spec;
    private final JavaRDD<Serializable> kept;
    private final Findings findings;

    /** {@code rows} are batches of the fact columns of the flattening's star. */
    SurveyedRows(Site site, Flattening flattening, JavaRDD<Batch> rows, List<Domain> domains, Step step) {
        this.spec = new Spec(flattening, domains, site.tuning());
        Shipped<Spec> shipped = new Shipped<>(spec, Spec.class);
        JavaRDD<Batch> someTask =
                rows.getNumPartitions() > 0 ? rows : site.spark().parallelize(List.of(), 1);
        this.kept = Tasks.keep(Tasks.run(someTask, partition -> new Surveyor(shipped.get())));
        try {
            this.findings = step.merge(Tasks.only(kept, Findings.class), all -> merge(shipped.get(), all));
        } catch (RuntimeException e) {
            kept.unpersist(false);
            throw e;
        }
    }

    Flattening flattening() {
        return spec.flattening();
    }

    JavaRDD<Chunk> chunks() {
        return Tasks.only(kept, Chunk.class);
    }

    long rows() {
        return findings.rows();
    }

    /** Their encoded size, which is close to what storing them takes. */
    long bytes() {
        return findings.bytes();
    }

    boolean hasNulls(int column) {
        return findings.columnsWithNulls().get(column);
    }

    Census.Result census(Domain domain) {
        return findings.censuses().get(spec.domains().indexOf(domain));
    }

    @Override
    public void close() {
        kept.unpersist(false);
    }

    private static Findings merge(Spec spec, List<Findings> all) {
        BitSet nulls = new BitSet();
        all.forEach(each -> nulls.or(each.columnsWithNulls()));
        List<Census> censuses = spec.startCensuses();
        List<Census.Result> results = IntStream.range(0, censuses.size())
                .parallel()
                .mapToObj(domain -> {
                    all.forEach(each -> censuses.get(domain).add(each.censuses().get(domain)));
                    return censuses.get(domain).finish();
                })
                .toList();
        return new Findings(
                all.stream().mapToLong(Findings::rows).sum(),
                all.stream().mapToLong(Findings::bytes).sum(),
                nulls,
                results);
    }

    private static final class Surveyor implements Worker<Batch, Serializable> {
        private final List<Domain> domains;
        private final FlatTable table;
        private final List<Census> censuses;
        private final BitSet nulls = new BitSet();
        private long rows;
        private long bytes;

        Surveyor(Spec spec) {
            this.domains = spec.domains();
            this.table = new FlatTable(
                    spec.flattening(), Tasks.open(spec.flattening().store()));
            this.censuses = spec.startCensuses();
        }

        @Override
        public Cursor<Serializable> accept(Batch batch) {
            if (batch.size() == 0) {
                return Worker.nothing();
            }
            FlatTable.Rows flat = table.rows(batch);
            for (int i = 0; i < domains.size(); i++) {
                censuses.get(i).add(new Repeats(flat.counted(domains.get(i).args())).values());
            }
            for (int column = nulls.nextClearBit(0);
                    column < batch.columns().size();
                    column = nulls.nextClearBit(column + 1)) {
                nulls.set(column, FlatStatistics.hasNulls(batch.column(column)));
            }
            Chunk chunk = Chunk.of(0, batch);
            rows += chunk.rows();
            bytes += chunk.bytes();
            return Worker.only(chunk);
        }

        @Override
        public Cursor<Serializable> finish() {
            return Worker.only(new Findings(
                    rows, bytes, nulls, censuses.stream().map(Census::finish).toList()));
        }
    }
}
