package io.ashlar.builder.source;

import io.ashlar.builder.flat.PartitionClock;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.catalog.SourceFile;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Finds the days on which each file of a partitioned model has facts. */
public final class Survey {
    /** What a run of one file's rows holds. */
    private static final class Tally implements Serializable {
        private final HashSet<Long> days = new HashSet<>();
        private long rows;
        private boolean nulls;

        void add(Vector millis) {
            rows += millis.size();
            long previous = Long.MIN_VALUE;
            for (int row = 0; row < millis.size(); row++) {
                long day = Math.floorDiv(millis.longs()[row], Values.MILLIS_PER_DAY);
                if (millis.isNull(row)) {
                    nulls = true;
                } else if (day != previous) {
                    days.add(day);
                    previous = day;
                }
            }
        }

        Tally merge(Tally other) {
            days.addAll(other.days);
            rows += other.rows;
            nulls |= other.nulls;
            return this;
        }
    }

    private Survey() {}

    /** In order of path. Files that are unchanged among the {@code known} are not read, nor is Spark awaited for them. */
    public static List<SourceFile> of(Supplier<SparkSession> spark, Star star, List<SourceFile> known) {
        Source source = star.fact().source();
        SortedMap<String, String> prints = Sources.kindOf(source).parts(source);
        Map<String, SourceFile> files = new TreeMap<>();
        known.stream()
                .filter(file -> file.print().equals(prints.get(file.path())))
                .forEach(file -> files.put(file.path(), file));
        if (files.size() < prints.size()) {
            Map<String, Tally> tallies =
                    tally(spark.get(), star, path -> prints.containsKey(path) && !files.containsKey(path));
            prints.forEach((path, print) -> {
                Tally tally = tallies.getOrDefault(path, new Tally());
                List<LocalDate> days =
                        tally.days.stream().map(LocalDate::ofEpochDay).toList();
                files.putIfAbsent(path, new SourceFile(path, print, tally.rows, tally.nulls, SourceFile.runs(days)));
            });
        }
        return List.copyOf(files.values());
    }

    private static Map<String, Tally> tally(SparkSession spark, Star star, Predicate<String> paths) {
        Table fact = star.fact();
        List<Table.Field> fields = columns(star).stream()
                .map(column -> new Table.Field(column.name(), column.type()))
                .toList();
        byte[] json = Json.write(star);
        Map<String, Tally> tallies = new HashMap<>();
        Sources.kindOf(fact.source())
                .read(spark, new Table(fact.name(), fact.source(), fields), paths)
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
        PartitionClock clock = new PartitionClock(Objects.requireNonNull(star.partitioning()));
        Map<String, Tally> tallies = new HashMap<>();
        batches.forEachRemaining(named -> {
            int[] facts = Evaluator.select(filter, named._2());
            Vector values = named._2().column(0).take(facts, facts.length);
            tallies.computeIfAbsent(named._1(), unused -> new Tally()).add(clock.millis(values));
        });
        return tallies;
    }

    /** The partition column, then those that the filter reads. */
    private static List<Expr.Column> columns(Star star) {
        return Stream.concat(
                        Stream.of(Objects.requireNonNull(star.partitioning()).column()),
                        Exprs.references(star.filter()).stream().map(Expr.Column.class::cast))
                .distinct()
                .toList();
    }
}
