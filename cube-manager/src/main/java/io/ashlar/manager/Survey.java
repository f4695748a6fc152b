package io.ashlar.manager;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fact table's files as they now are, found by path or by day. */
final class Survey {
    private final List<SourceFile> files;
    private final @Nullable Survey asBuilt;
    private final Supplier<Losses> losses;
    private final Supplier<Departures> departures;
    private final RangeSet<LocalDateTime> days;
    private final Map<String, SourceFile> byPath = new HashMap<>();
    private final NavigableMap<LocalDate, Map<String, Long>> byDay = new TreeMap<>();

    /** {@code built} are the model's segments, in order. */
    Survey(List<SourceFile> files, List<Segment> built) {
        this(files, built, List.of());
    }

    /** {@code earlier} are the files as the last build saw them. */
    Survey(List<SourceFile> files, List<Segment> built, List<SourceFile> earlier) {
        this(files, built, earlier, null);
    }

    private Survey(List<SourceFile> files, List<Segment> built, List<SourceFile> earlier, @Nullable Survey asBuilt) {
        this.files = files;
        this.asBuilt = asBuilt;
        Supplier<Survey> then = Suppliers.memoize(() -> new Survey(earlier, built));
        this.losses = Suppliers.memoize(() -> new Losses(then.get(), this, built));
        this.departures = Suppliers.memoize(() -> new Departures(then.get(), this));
        this.days = Ranges.days(files);
        for (SourceFile file : files) {
            byPath.put(file.path(), file);
            file.rowsByDay()
                    .forEach((day, rows) -> byDay.computeIfAbsent(day, unused -> new HashMap<>())
                            .put(file.path(), rows));
        }
    }

    /** Of a star's source. {@code known} are the files that the last build saw, if they were read in the same way. */
    static Survey take(BuildEngine engine, ModelState before, Star star, List<SourceFile> known) {
        Star old = before.star();
        // Only a partitioned model's segments know their days.
        List<Segment> built = old.partitioning() == null ? List.of() : before.segments();
        boolean countsDiffer = !built.isEmpty()
                && !(old.filter().equals(star.filter()) && Objects.equals(old.partitioning(), star.partitioning()))
                && old.fact().source().equals(star.fact().source())
                && star.factColumns().containsAll(old.factColumns());
        return new Survey(
                engine.survey(star, known),
                built,
                known,
                countsDiffer ? new Survey(engine.survey(old, before.history().files()), built) : null);
    }

    /** Counted as the segments were, so that rows which a new filter leaves out do not pass for purged ones. */
    Survey asBuilt() {
        return asBuilt == null ? this : asBuilt;
    }

    List<SourceFile> files() {
        return files;
    }

    /** The days that have rows. */
    RangeSet<LocalDateTime> days() {
        return days;
    }

    Losses losses() {
        return losses.get();
    }

    Departures departures() {
        return departures.get();
    }

    NavigableMap<LocalDate, Long> rowsByDay() {
        return Maps.asMap(byDay.navigableKeySet(), this::rows);
    }

    long rows(LocalDate day) {
        return byDay.getOrDefault(day, Map.of()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    long rows(LocalDate day, String path) {
        return byDay.getOrDefault(day, Map.of()).getOrDefault(path, 0L);
    }

    long nullRows() {
        return files.stream().mapToLong(SourceFile::nullRows).sum();
    }

    Stream<SourceFile> files(LocalDate day) {
        return byDay.getOrDefault(day, Map.of()).keySet().stream().flatMap(path -> file(path).stream());
    }

    Optional<SourceFile> file(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** Empty if the file is gone, or has no rows. */
    Optional<SourceFile> successor(String path) {
        return file(path).filter(file -> file.rows() > 0);
    }

    /** Of a segment that is read now. */
    Provenance provenance(PartitionRange range) {
        if (!range.values()) {
            return new Provenance(files.stream()
                    .filter(SourceFile::nulls)
                    .map(file -> TableDays.isUndated(file) && !byDay.isEmpty()
                            ? new Share(file, byDay.firstKey(), byDay.lastKey(), false)
                            : Share.of(file, file))
                    .toList());
        }
        Range<LocalDateTime> values = Ranges.values(range);
        LocalDate first = values.hasLowerBound() ? values.lowerEndpoint().toLocalDate() : LocalDate.MIN;
        LocalDate last =
                values.hasUpperBound() ? values.upperEndpoint().minusNanos(1).toLocalDate() : LocalDate.MAX;
        Map<String, Map<LocalDate, Long>> parts = new TreeMap<>();
        byDay.subMap(first, true, last, true)
                .forEach((day, given) -> given.forEach((path, rows) ->
                        parts.computeIfAbsent(path, unused -> new HashMap<>()).put(day, rows)));
        return new Provenance(parts.entrySet().stream()
                .map(part -> {
                    SourceFile whole = file(part.getKey()).orElseThrow();
                    return Share.of(whole, whole.part(part.getValue()));
                })
                .toList());
    }

    /** The files that have rows in some ranges. */
    List<String> paths(List<PartitionRange> ranges) {
        return ranges.stream()
                .flatMap(range -> provenance(range).files().stream())
                .map(SourceFile::path)
                .distinct()
                .toList();
    }
}
