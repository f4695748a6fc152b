package io.ashlar.builder.table;

import io.ashlar.builder.flat.PartitionTimeReader;
import io.ashlar.builder.source.ColumnConstraint;
import io.ashlar.builder.source.RowHashes;
import io.ashlar.builder.source.SourceKinds;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Finds the days on which each file of a model has facts. Without partitions, all count as NULL's. */
public final class SourceSurvey {
    /** What a run of one file's rows holds. */
    private static final class Tally implements Serializable {
        private final HashMap<Long, Long> rowsByDay = new HashMap<>();
        private final HashMap<Long, Long> sumsByDay = new HashMap<>();
        private long nullRows;

        void add(Vector millis) {
            long day = 0;
            long run = 0;
            for (int row = 0; row < millis.size(); row++) {
                if (millis.isNull(row)) {
                    nullRows++;
                    continue;
                }
                long next = Math.floorDiv(millis.longs()[row], Values.MILLIS_PER_DAY);
                if (next != day) {
                    add(day, run);
                    day = next;
                    run = 0;
                }
                run++;
            }
            add(day, run);
        }

        void sum(@Nullable Vector millis, long[] hashes) {
            for (int row = 0; row < hashes.length; row++) {
                long day = millis == null || millis.isNull(row)
                        ? PartitionSet.UNDATED.toEpochDay()
                        : Math.floorDiv(millis.longs()[row], Values.MILLIS_PER_DAY);
                sumsByDay.merge(day, hashes[row], Long::sum);
            }
        }

        private void add(long day, long rows) {
            if (rows > 0) {
                rowsByDay.merge(day, rows, Long::sum);
            }
        }

        Tally merge(Tally other) {
            other.rowsByDay.forEach(this::add);
            other.sumsByDay.forEach((day, sum) -> sumsByDay.merge(day, sum, Long::sum));
            nullRows += other.nullRows;
            return this;
        }

        SourceFile file(String path, String fingerprint) {
            Map<LocalDate, Long> days = new HashMap<>();
            rowsByDay.forEach((day, rows) -> days.put(LocalDate.ofEpochDay(day), rows));
            SourceFile file = SourceFile.of(path, fingerprint, nullRows, days);
            return sumsByDay.isEmpty() ? file : file.summed(day -> sumsByDay.getOrDefault(day.toEpochDay(), 0L));
        }
    }

    private SourceSurvey() {}

    /** In order of path. Files that are unchanged among the {@code known} are not read, nor is Spark awaited for them. */
    public static List<SourceFile> of(Supplier<SparkSession> spark, Star star, List<SourceFile> known) {
        Source source = star.fact().source();
        if (star.partitioning() != null && !SourceKinds.of(source).isPartitioned(source)) {
            return DaySurvey.of(spark.get(), star);
        }
        SortedMap<String, String> fingerprints = SourceKinds.of(source).parts(source);
        Map<String, SourceFile> files = new TreeMap<>();
        known.stream()
                .filter(file -> SourceFile.isUnchanged(file.fingerprint(), fingerprints.get(file.path())))
                .forEach(file -> files.put(file.path(), file));
        if (files.size() < fingerprints.size()) {
            Map<String, Tally> tallies = tally(
                    spark.get(), star, path -> fingerprints.containsKey(path) && !files.containsKey(path), List.of());
            fingerprints.forEach((path, fingerprint) -> files.computeIfAbsent(
                    path, unused -> tallies.getOrDefault(path, new Tally()).file(path, fingerprint)));
        }
        return List.copyOf(files.values());
    }

    /** At least the facts of some ranges, as they are now. */
    static List<SourceFile> count(SparkSession spark, Star star, List<PartitionRange> ranges) {
        List<ColumnConstraint> limits = Stream.concat(
                        ColumnConstraint.of(star, ranges).stream(),
                        ColumnConstraint.of(star.filter(), star.factAlias()).stream())
                .toList();
        // With no joins nothing is frozen, so no checksums are made.
        Star alone = new Star(
                star.name(),
                List.of(star.fact()),
                List.of(),
                star.filter(),
                star.partitioning(),
                List.of(),
                false,
                false);
        return tally(spark, alone, path -> true, limits).entrySet().stream()
                .map(part -> part.getValue().file(part.getKey(), ""))
                .toList();
    }

    private static Map<String, Tally> tally(
            SparkSession spark, Star star, Predicate<String> paths, List<ColumnConstraint> limits) {
        Table fact = star.fact();
        List<Table.Field> fields = columns(star).stream()
                .map(column -> new Table.Field(column.name(), column.type()))
                .toList();
        byte[] json = Json.write(star);
        Map<String, Tally> tallies = new HashMap<>();
        ChangedColumnReader.read(spark, fact.withFields(fields), paths, limits)
                .mapPartitions(batches ->
                        List.of(tally(batches, Json.read(json, Star.class))).iterator())
                .collect()
                .forEach(partial -> partial.forEach((path, tally) -> tallies.merge(path, tally, Tally::merge)));
        return tallies;
    }

    private static Map<String, Tally> tally(Iterator<Tuple2<String, Batch>> batches, Star star) {
        List<Expr.Column> columns = columns(star);
        Expr filter = Exprs.replace(
                star.filter(),
                expr -> columns.contains(expr) ? new Expr.Input(columns.indexOf(expr), expr.type()) : null);
        Partitioning partitioning = star.partitioning();
        PartitionTimeReader clock = partitioning == null ? null : new PartitionTimeReader(partitioning);
        Map<String, Tally> tallies = new HashMap<>();
        batches.forEachRemaining(named -> {
            int[] facts = Evaluator.select(filter, named._2());
            Tally tally = tallies.computeIfAbsent(named._1(), unused -> new Tally());
            Vector millis =
                    clock == null ? null : clock.millis(named._2().column(0).take(facts, facts.length));
            if (millis == null) {
                tally.nullRows += facts.length;
            } else {
                tally.add(millis);
            }
            if (freezes(star)) {
                tally.sum(millis, RowHashes.of(named._2().take(facts, facts.length)));
            }
        });
        return tallies;
    }

    /** With frozen columns, an edited file's unchanged days must not be read again, and only checksums can tell which those are. */
    private static boolean freezes(Star star) {
        return star.joins().stream().anyMatch(join -> !join.frozen().isEmpty());
    }

    /** The partition column, then those that the filter reads, or for checksums, all. */
    private static List<Expr.Column> columns(Star star) {
        return Stream.concat(
                        Stream.ofNullable(star.partitioning()).map(Partitioning::column),
                        freezes(star)
                                ? star.fact().columns(star.factAlias()).stream()
                                : Exprs.references(star.filter()).stream().map(Expr.Column.class::cast))
                .distinct()
                .toList();
    }
}
