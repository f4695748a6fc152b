package io.ashlar.builder.source;

import io.ashlar.builder.flat.PartitionClock;
import io.ashlar.builder.spark.Shipped;
import io.ashlar.builder.spark.Step;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.SourceFile;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * Surveys a source that has no partitions of its own, such as a database's table or a view. It reads every row, and
 * takes each day for a part whose print is a checksum of its facts.
 */
final class DaySurvey {
    private static final long NULL_DAY = Long.MIN_VALUE;

    private record Tally(long rows, long sum, long start) implements Serializable {
        Tally plus(Tally other) {
            return new Tally(rows + other.rows, sum + other.sum, Math.min(start, other.start));
        }
    }

    private DaySurvey() {}

    static List<SourceFile> of(SparkSession spark, Star star) {
        Shipped<Star> shipped = new Shipped<>(star, Star.class);
        Map<Long, Tally> days = Step.QUIET.merge(
                Sources.read(spark, star.fact())
                        .mapPartitions(batches ->
                                List.of(tally(batches, shipped.get())).iterator()),
                tallies -> tallies.stream()
                        .flatMap(each -> each.entrySet().stream())
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Tally::plus)));
        if (days.isEmpty()) {
            // No part at all would mean that the table is not there.
            return List.of(SourceFile.of("no rows", "", 0, Map.of()));
        }
        return days.entrySet().stream()
                .map(day -> part(day.getKey(), day.getValue(), star.filter()))
                .sorted(Comparator.comparing(SourceFile::path))
                .toList();
    }

    private static SourceFile part(long day, Tally tally, Expr filter) {
        return day == NULL_DAY
                ? TableDays.undated(tally.rows(), tally.sum())
                : TableDays.day(LocalDate.ofEpochDay(day), tally.rows(), tally.sum(), filter, tally.start());
    }

    private static Map<Long, Tally> tally(Iterator<Batch> batches, Star star) {
        List<Expr.Column> columns = star.fact().columns(star.factAlias());
        Expr filter = Exprs.replace(
                star.filter(),
                expr -> columns.contains(expr) ? new Expr.Input(columns.indexOf(expr), expr.type()) : null);
        Partitioning partitioning = Objects.requireNonNull(star.partitioning());
        PartitionClock clock = new PartitionClock(partitioning);
        Map<Long, Tally> days = new HashMap<>();
        batches.forEachRemaining(batch -> {
            int[] kept = Evaluator.select(filter, batch);
            Batch facts = batch.take(kept, kept.length);
            Vector millis = clock.millis(facts.column(columns.indexOf(partitioning.column())));
            long[] hashes = RowHashes.of(facts);
            for (int row = 0; row < hashes.length; row++) {
                long day = millis.isNull(row) ? NULL_DAY : Math.floorDiv(millis.longs()[row], Values.MILLIS_PER_DAY);
                days.merge(day, new Tally(1, hashes[row], millis.longs()[row]), Tally::plus);
            }
        });
        return days;
    }
}
