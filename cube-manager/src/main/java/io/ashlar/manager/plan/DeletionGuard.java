package io.ashlar.manager.plan;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.Units;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.ModelSettings;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Project;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stops a build that would lose rows which may exist nowhere else, unless the model or the caller says that this is meant. The
 * checks only gather reasons, so that the one stop from {@link #enforce} names both the facts and a lookup.
 */
public final class DeletionGuard {
    private static final int LISTED_DAYS = 6;
    private static final int ORDINARY_STEP_DAYS = 7;
    private static final String RESTORE = "If the source is incomplete, build again once it has its rows back.";
    private static final String SET_PERIOD =
            "If the source purges old rows, keep them with a period in the model, a few days less than the source keeps: \"sourceKeeps\": \"90 days\".";
    private static final String SHORTEN_PERIOD =
            "If the source has purged them, make \"sourceKeeps\" a few days less than the source keeps.";

    private enum Subject {
        FACTS,
        LOOKUPS
    }

    private final Star star;
    private final BuildOptions options;

    /** The first reason that was found for each. */
    private final Map<Subject, String> stops = new EnumMap<>(Subject.class);

    public DeletionGuard(Star star, BuildOptions options) {
        this.star = star;
        this.options = options;
    }

    /** Throws if a check has found a reason to stop. */
    public void enforce() {
        if (!stops.isEmpty()) {
            throw new AshlarException(AshlarException.Code.BAD_SOURCE, String.join(" ", stops.values()));
        }
    }

    /**
     * Returns what to tell the user of the rows that go.
     *
     * @param built the days that are stored and have not expired
     * @param replaced where the build keeps no stored row
     * @param lateRows as {@link PartitionCoverage} has them
     */
    List<String> check(
            DailyProvenance built,
            DailyProvenance source,
            PartitionSet replaced,
            SourceReadScope scope,
            Map<LocalDate, Long> lateRows) {
        NavigableMap<LocalDate, Long> lost = new TreeMap<>();
        for (LocalDate day : built.on(replaced::touches).days().keySet()) {
            // Rows that came to a sealed day do not make up for those that left it.
            long left = source.rows(day) - lateRows.getOrDefault(day, 0L);
            if (left < built.rows(day)) {
                lost.put(day, built.rows(day) - Math.max(0, left));
            }
        }
        if (lost.isEmpty()) {
            return List.of();
        }
        NavigableMap<LocalDate, Long> sealed = Maps.filterKeys(lost, scope.sealed()::touches);
        if (!sealed.isEmpty() && !options.acceptDeletes()) {
            stops.putIfAbsent(
                    Subject.FACTS,
                    "Nothing was refreshed: '%s' would lose %s. They are sealed, so this may be their only copy. Narrow the range, or give them up with --accept-deletes."
                            .formatted(star.name(), describe(sealed, built)));
        }
        NavigableMap<LocalDate, Long> unnamed =
                Maps.filterKeys(lost, day -> !scope.named().touches(day));
        if (!unnamed.isEmpty()) {
            checkDays(
                    unnamed.keySet(),
                    built.on(day -> !scope.sealed().touches(day) && built.rows(day) > 0),
                    source,
                    describe(unnamed, built));
        }
        return List.of("Removed %s that the source no longer has, from %s."
                .formatted(
                        Units.count(total(lost), "row"),
                        Ranges.text(PartitionSet.ofDays(lost.keySet()).ranges())));
    }

    /** One row with a wrong date can make others look old. It shows as a leap that the model's own days never made. */
    void checkRetention(DailyProvenance built, DailyProvenance source, PartitionSet expired, PartitionSet sealed) {
        // Retention takes no notice of days that are still to come.
        DailyProvenance dated = built.on(day -> hasCome(day) && built.rows(day) > 0);
        DailyProvenance lost = dated.on(expired::touches);
        if (options.acceptDeletes() || lost.days().keySet().stream().noneMatch(sealed::touches)) {
            return;
        }
        LocalDate newest = dated.days().lastKey();
        NavigableSet<LocalDate> later = new TreeSet<>(
                source.on(day -> day.isAfter(newest) && hasCome(day)).days().keySet());
        boolean losesAll = lost.days().size() == dated.days().size();
        long leap = longestStep(new TreeSet<>(Sets.union(Set.of(newest), later)));
        if (losesAll
                || leap
                        > Math.max(
                                ORDINARY_STEP_DAYS, 2 * longestStep(dated.days().navigableKeySet()))) {
            stops.putIfAbsent(
                    Subject.FACTS,
                    "Nothing was built for '%s': \"retention\" would drop %s that it holds, %s up to %s, because the source has rows in %s. Some are sealed, so this may be their only copy. If a date is wrong, correct it in the source. To go ahead this once, add --accept-deletes."
                            .formatted(
                                    star.name(),
                                    losesAll ? "every day" : "days",
                                    Units.count(lost.rows(), "row"),
                                    lost.days().lastKey(),
                                    Ranges.text(PartitionSet.ofDays(later).ranges())));
        }
    }

    /** For a model without partitions, or with new ones. */
    void checkTable(long before, long after) {
        if (before > 0 && after == 0) {
            stop("the table '" + star.fact().name() + "' would be emptied", Units.count(before, "row"), RESTORE);
        }
    }

    /** Checks the lookups that have lost all their rows, for each model that joins them. Returns what to tell the user. */
    public List<String> checkLookups(Project base, List<LookupSnapshot> snapshots, List<ModelState> sharing) {
        List<String> notes = new ArrayList<>();
        for (LookupSnapshot now : snapshots) {
            long before = base.lookup(now.table()).map(old -> old.rows().rows()).orElse(0L);
            if (before > 0 && now.rows().rows() == 0) {
                String loss = Units.count(before, "row");
                Stream.concat(Stream.of(star), sharing.stream().map(ModelState::star))
                        .filter(each -> !each.aliases(now.table()).isEmpty()
                                && each.settings().sourceKeeps() == null)
                        .forEach(each -> stop(
                                Subject.LOOKUPS,
                                each,
                                "the lookup '" + now.table() + "' would be emptied",
                                loss,
                                RESTORE));
                notes.add("Emptied the lookup '%s': its source no longer has its %s.".formatted(now.table(), loss));
            }
        }
        return notes;
    }

    private void checkDays(Set<LocalDate> losing, DailyProvenance unsealed, DailyProvenance source, String loss) {
        Optional<LocalDate> oldest =
                oldestDays(unsealed).filter(losing::contains).findFirst();
        boolean hasPeriod = star.settings().sealsAfter() != null;
        if (source.days().isEmpty()) {
            stop("the table '" + star.fact().name() + "' would be emptied", loss, RESTORE);
        } else if (oldest.isPresent()) {
            stop(
                    "its oldest unsealed day%s, %s, has lost rows in the source"
                            .formatted(
                                    oldest.get().equals(unsealed.days().firstKey()) ? "" : " after a year with no rows",
                                    oldest.get()),
                    loss,
                    hasPeriod ? SHORTEN_PERIOD : SET_PERIOD);
        } else {
            losing.stream()
                    .filter(day -> source.rows(day) == 0 && (!hasPeriod || day.equals(PartitionSet.UNDATED)))
                    .findFirst()
                    .ifPresent(day -> stop("the day " + Ranges.text(day) + " would be emptied", loss, RESTORE));
        }
    }

    /** A purge may pass over rows with a stray date, such as 1970-01-01, so the history starts again after an empty year. */
    private static Stream<LocalDate> oldestDays(DailyProvenance built) {
        NavigableSet<LocalDate> days = built.days().navigableKeySet().headSet(PartitionSet.UNDATED, false);
        return days.stream()
                .filter(day -> day.equals(days.first())
                        || (hasCome(day) && days.subSet(day.minusYears(1), day).isEmpty()));
    }

    /** False for {@link PartitionSet#UNDATED} too. */
    private static boolean hasCome(LocalDate day) {
        return !day.isAfter(LocalDate.now(ZoneOffset.UTC));
    }

    /** The most days from one of some days to the next. */
    private static long longestStep(NavigableSet<LocalDate> days) {
        return Streams.zip(days.stream(), days.stream().skip(1), ChronoUnit.DAYS::between)
                .max(Comparator.naturalOrder())
                .orElse(0L);
    }

    private void stop(String why, String loss, String advice) {
        stop(Subject.FACTS, star, why, loss, advice);
    }

    private void stop(Subject subject, Star model, String why, String loss, String advice) {
        if (options.acceptDeletes()
                || ModelSettings.SourceKeeps.ALL.equals(model.settings().sourceKeeps())) {
            return;
        }
        stops.putIfAbsent(
                subject,
                "Nothing was built for '%s': %s. It would lose %s. %s If every deletion is meant: \"sourceKeeps\": \"all\". To go ahead this once, add --accept-deletes."
                        .formatted(model.name(), why, loss, advice));
    }

    private static String describe(NavigableMap<LocalDate, Long> lost, DailyProvenance built) {
        String days = lost.entrySet().stream()
                .limit(LISTED_DAYS)
                .map(day ->
                        "%s of %s on %s".formatted(day.getValue(), built.rows(day.getKey()), Ranges.text(day.getKey())))
                .collect(Collectors.joining(", "));
        int more = lost.size() - LISTED_DAYS;
        return "%s: %s%s"
                .formatted(
                        Units.count(total(lost), "row"),
                        days,
                        more > 0
                                ? ", and on %s up to %s"
                                        .formatted(Units.count(more, "more day"), Ranges.text(lost.lastKey()))
                                : "");
    }

    private static long total(Map<LocalDate, Long> rows) {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }
}
