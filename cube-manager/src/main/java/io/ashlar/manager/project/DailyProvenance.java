package io.ashlar.manager.project;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.common.collect.RangeSet;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.metadata.StreamBoundary;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Day by day, the parts of a source that rows come from: those that a segment was read from, or those that the source has
 * now. Rows with no partition value count as the day {@link PartitionSet#UNDATED}.
 *
 * @param days for each, the share of each part, by its path
 */
public record DailyProvenance(NavigableMap<LocalDate, Map<String, Share>> days) {
    public static final DailyProvenance NONE = new DailyProvenance(new TreeMap<>());

    /** A path that no source has. Its share of a day is minus the rows that were erased. */
    private static final String ERASED = ":erased";

    private static final Map<Segment, DailyProvenance> OF_SEGMENTS =
            new MapMaker().weakKeys().makeMap();

    /**
     * @param fingerprint changes when the part does
     * @param sum a checksum of the rows, where reading them again would change their frozen columns
     */
    public record Share(
            String fingerprint, long rows, @Nullable Long sum) {}

    public static DailyProvenance ofFiles(List<SourceFile> files) {
        NavigableMap<LocalDate, Map<String, Share>> days = new TreeMap<>();
        for (SourceFile file : files) {
            Map<String, Long> sums = Objects.requireNonNullElse(file.sums(), Map.of());
            NavigableMap<LocalDate, Long> rows = file.rowsByDay();
            if (file.nullRows() != 0) {
                rows.put(PartitionSet.UNDATED, file.nullRows());
            }
            rows.forEach((day, count) -> days.computeIfAbsent(day, unused -> new TreeMap<>())
                    .merge(
                            file.path(),
                            new Share(file.fingerprint(), count, sums.get(day.toString())),
                            (one, other) -> one.equals(other) ? one : unknown(other)));
        }
        return new DailyProvenance(days);
    }

    public static DailyProvenance of(Segment segment) {
        return OF_SEGMENTS.computeIfAbsent(
                segment, unused -> ofFiles(segment.source().files()).within(segment.range()));
    }

    /** Segments that share a day each list all its rows. If they saw it differently, it is to be read again. */
    public static DailyProvenance of(List<Segment> segments) {
        NavigableMap<LocalDate, Map<String, Share>> days = new TreeMap<>();
        segments.forEach(segment -> days.putAll(of(segment).days));
        DailyProvenance all = new DailyProvenance(days);
        for (Segment segment : segments) {
            all.within(segment.range()).days.forEach((day, shares) -> {
                if (!shares.equals(of(segment).shares(day))) {
                    days.put(day, unknown(shares));
                }
            });
        }
        return all;
    }

    /** The days of its range on which a segment has rows. */
    public static RangeSet<LocalDateTime> held(Segment segment) {
        return of(segment).times().subRangeSet(segment.range().times());
    }

    /** The rows that a model holds from its source on each day. Of a day that is cut, only those on the source's side. */
    public static NavigableMap<LocalDate, Long> heldRows(ModelState model) {
        PartitionSet owned = StreamBoundary.ofSource(model);
        NavigableMap<LocalDate, Long> held = new TreeMap<>();
        for (Segment segment : model.star().partitioning() == null ? List.<Segment>of() : model.segments()) {
            DailyProvenance built = of(segment);
            PartitionSet read = owned.intersection(PartitionSet.of(segment.range()));
            built.days.keySet().forEach(day -> held.merge(day, built.rows(day), Long::sum));
            built.days.descendingKeySet().stream()
                    .filter(day -> !read.encloses(PartitionRange.ofDay(day)))
                    .findFirst()
                    .ifPresent(day -> held.merge(day, segment.rows() - built.rows(), Long::sum));
        }
        return held;
    }

    public long rows() {
        return days.keySet().stream().mapToLong(this::rows).sum();
    }

    public long rows(LocalDate day) {
        return shares(day).values().stream().mapToLong(Share::rows).sum();
    }

    public Map<String, Share> shares(LocalDate day) {
        return days.getOrDefault(day, Map.of());
    }

    /** The days that have rows. */
    public RangeSet<LocalDateTime> times() {
        return PartitionSet.ofDays(days.keySet()).times();
    }

    public List<String> paths() {
        return days.values().stream()
                .flatMap(shares -> shares.keySet().stream())
                .distinct()
                .toList();
    }

    /** The days that a range touches. */
    public DailyProvenance within(PartitionRange range) {
        NavigableMap<LocalDate, Map<String, Share>> some = new TreeMap<>();
        if (!range.times().isEmpty()) {
            some.putAll(days.subMap(
                    range.from() == null ? LocalDate.MIN : range.from().toLocalDate(),
                    true,
                    range.to() == null
                            ? PartitionSet.UNDATED.minusDays(1)
                            : range.to().minusNanos(1).toLocalDate(),
                    true));
        }
        if (range.nulls()) {
            some.putAll(days.tailMap(PartitionSet.UNDATED));
        }
        return new DailyProvenance(some);
    }

    public DailyProvenance on(Predicate<LocalDate> wanted) {
        return new DailyProvenance(new TreeMap<>(Maps.filterKeys(days, wanted::test)));
    }

    /** With another's shares of some days. */
    public DailyProvenance taking(Set<LocalDate> taken, DailyProvenance other) {
        DailyProvenance both = on(day -> !taken.contains(day));
        both.days.putAll(other.on(taken::contains).days);
        return both;
    }

    /** Whether a day's rows may differ from another's. Equal checksums say that they do not, whichever files hold them. */
    public boolean differs(LocalDate day, DailyProvenance other) {
        Long sum = sum(day);
        return !shares(day).equals(other.shares(day)) && (sum == null || !sum.equals(other.sum(day)));
    }

    /** With so many rows erased from each of some days, which then differ from any source's. */
    public DailyProvenance erasing(Map<LocalDate, Long> erased) {
        return edited((day, shares) -> Optional.ofNullable(erased.get(day))
                .ifPresent(rows -> shares.merge(
                        ERASED,
                        new Share(ERASED, -rows, null),
                        (earlier, more) -> new Share(ERASED, earlier.rows() + more.rows(), null))));
    }

    /** As the source was when it was read, whatever has been erased since. */
    public DailyProvenance asRead() {
        return edited((day, shares) -> shares.remove(ERASED));
    }

    /** With some days marked so that the next build reads them again. */
    public DailyProvenance doubting(Predicate<LocalDate> doubted) {
        return new DailyProvenance(new TreeMap<>(Maps.transformEntries(
                days, (day, shares) -> doubted.test(day) ? unknown(Objects.requireNonNull(shares)) : shares)));
    }

    /** As a segment keeps it. */
    public SegmentSource stored() {
        Map<List<String>, Map<LocalDate, Share>> byPart = new LinkedHashMap<>();
        days.forEach((day, shares) -> shares.forEach(
                (path, share) -> byPart.computeIfAbsent(List.of(path, share.fingerprint()), unused -> new HashMap<>())
                        .put(day, share)));
        List<SourceFile> stored = new ArrayList<>();
        byPart.forEach((part, shares) -> {
            Share undated = shares.get(PartitionSet.UNDATED);
            SourceFile file = SourceFile.of(
                    part.get(0),
                    part.get(1),
                    undated == null ? 0 : undated.rows(),
                    Maps.transformValues(
                            Maps.filterKeys(shares, day -> !day.equals(PartitionSet.UNDATED)), Share::rows));
            stored.add(
                    file.summed(day -> Objects.requireNonNull(shares.get(day)).sum()));
        });
        return SegmentSource.of(stored);
    }

    private DailyProvenance edited(BiConsumer<LocalDate, Map<String, Share>> edit) {
        NavigableMap<LocalDate, Map<String, Share>> copy = new TreeMap<>(days);
        copy.replaceAll((day, shares) -> new TreeMap<>(shares));
        copy.forEach(edit);
        return new DailyProvenance(copy);
    }

    /** The checksum of a day's rows, if each of its shares has one. */
    public @Nullable Long sum(LocalDate day) {
        List<@Nullable Long> sums =
                shares(day).values().stream().map(Share::sum).toList();
        return sums.isEmpty() || sums.contains(null) ? null : sums.stream().reduce(0L, Long::sum);
    }

    private static Map<String, Share> unknown(Map<String, Share> shares) {
        return new TreeMap<>(Maps.transformValues(shares, DailyProvenance::unknown));
    }

    private static Share unknown(Share share) {
        return new Share("", share.rows(), null);
    }
}
