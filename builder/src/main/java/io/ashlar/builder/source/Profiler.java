package io.ashlar.builder.source;

import io.ashlar.builder.spark.Step;
import io.ashlar.builder.stats.HyperLogLog;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.build.SourceProfile;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Counts a table's rows and estimates its columns' cardinalities, in one pass. */
public final class Profiler {
    /** What some of one column's values hold. */
    private static final class Tally implements Serializable {
        private final HyperLogLog distinct = new HyperLogLog();
        private long nulls;
        private @Nullable Object min;
        private @Nullable Object max;

        void add(Vector values) {
            long[] hashes = new long[values.size()];
            int count = 0;
            int least = -1;
            int most = -1;
            for (int row = 0; row < values.size(); row++) {
                if (!values.isNull(row)) {
                    hashes[count++] = RowHashes.of(values, row);
                    least = least < 0 || values.compare(row, values, least) < 0 ? row : least;
                    most = most < 0 || values.compare(row, values, most) > 0 ? row : most;
                }
            }
            distinct.add(hashes, count);
            nulls += values.size() - count;
            if (count > 0) {
                see(values.get(least));
                see(values.get(most));
            }
        }

        void merge(Tally other) {
            distinct.add(other.distinct);
            nulls += other.nulls;
            see(other.min);
            see(other.max);
        }

        private void see(@Nullable Object value) {
            if (value != null) {
                min = min == null || Values.compare(value, min) < 0 ? value : min;
                max = max == null || Values.compare(value, max) > 0 ? value : max;
            }
        }
    }

    /** {@code first} is the lowest task among those merged. */
    private record Summary(long rows, List<Tally> columns, int first, List<List<@Nullable String>> sample)
            implements Serializable {}

    private Profiler() {}

    public static SourceProfile profile(
            Supplier<SparkSession> spark,
            Source source,
            Map<String, SqlType> pinned,
            List<String> excluded,
            int sampleRows) {
        if (sampleRows < 0 || sampleRows > SourceProfile.MOST_SAMPLE_ROWS) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "A sample has 0 to %s rows, not %s.".formatted(SourceProfile.MOST_SAMPLE_ROWS, sampleRows));
        }
        List<String> unstorable = Sources.kindOf(source).unstorable(source);
        List<Table.Field> fields = Sources.describe(
                source,
                pinned,
                Stream.concat(excluded.stream(), unstorable.stream()).toList());
        int width = fields.size();
        Summary all = Step.QUIET.merge(
                Sources.read(spark.get(), new Table(new TableName(TableName.DEFAULT_SCHEMA, "source"), source, fields))
                        .mapPartitionsWithIndex(
                                (task, batches) -> List.of(summarize(task, batches, width, sampleRows))
                                        .iterator(),
                                false),
                summaries -> merge(summaries, sampleRows));
        List<SourceProfile.Column> columns = new ArrayList<>();
        for (Table.Field field : fields) {
            Tally tally = all.columns().get(columns.size());
            columns.add(new SourceProfile.Column(
                    field.name(),
                    field.type(),
                    Math.min(tally.distinct.estimate(), all.rows() - tally.nulls),
                    tally.nulls,
                    text(tally.min, field.type()),
                    text(tally.max, field.type())));
        }
        return new SourceProfile(all.rows(), columns, unstorable, all.sample());
    }

    private static Summary summarize(int task, Iterator<Batch> batches, int width, int sampleRows) {
        List<Tally> columns = Stream.generate(Tally::new).limit(width).toList();
        List<List<@Nullable String>> sample = new ArrayList<>();
        long rows = 0;
        while (batches.hasNext()) {
            Batch batch = batches.next();
            rows += batch.size();
            for (int column = 0; column < width; column++) {
                columns.get(column).add(batch.column(column));
            }
            for (int row = 0; row < batch.size() && sample.size() < sampleRows; row++) {
                List<@Nullable String> cells = new ArrayList<>();
                for (Vector column : batch.columns()) {
                    cells.add(text(column.get(row), column.type()));
                }
                sample.add(cells);
            }
        }
        return new Summary(rows, columns, task, sample);
    }

    private static Summary merge(List<Summary> summaries, int sampleRows) {
        List<Summary> ordered = summaries.stream()
                .sorted(Comparator.comparingInt(Summary::first))
                .toList();
        List<Tally> columns = ordered.get(0).columns();
        for (Summary other : ordered.subList(1, ordered.size())) {
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).merge(other.columns().get(column));
            }
        }
        return new Summary(
                ordered.stream().mapToLong(Summary::rows).sum(),
                columns,
                ordered.get(0).first(),
                ordered.stream()
                        .flatMap(summary -> summary.sample().stream())
                        .limit(sampleRows)
                        .toList());
    }

    private static @Nullable String text(@Nullable Object value, SqlType type) {
        return value == null ? null : Values.format(value, type);
    }
}
