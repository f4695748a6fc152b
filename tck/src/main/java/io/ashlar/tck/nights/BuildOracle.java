package io.ashlar.tck.nights;

import com.google.common.collect.BoundType;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import io.ashlar.tck.nights.SeriesSettings.Keeps;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a model must hold, and whether a build must stop, by the manual's rules alone. It knows nothing of segments.
 *
 * @param sealedBefore every earlier day is sealed
 */
record BuildOracle(SeriesSettings settings, ExpectedTable facts, ExpectedTable lookup, LocalDate sealedBefore) {
    /** The source's tables, and the rows that were read back from them. */
    record Night(
            SeriesSettings settings,
            FixtureTable facts,
            FixtureTable lookup,
            List<FixtureRow> factRows,
            List<FixtureRow> lookupRows) {}

    /**
     * @param stops the build must stop if there is any
     * @param mayStop a reason that the rules leave open
     * @param next what holds if it goes ahead
     */
    record Verdict(Set<BuildStopReason> stops, Optional<BuildStopReason> mayStop, BuildOracle next) {}

    static BuildOracle unbuilt(SeriesSettings settings) {
        return new BuildOracle(settings, ExpectedTable.NONE, ExpectedTable.NONE, LocalDate.MIN);
    }

    /**
     * Of the model file if it is {@code applied}, and otherwise by name.
     *
     * @param stillText the columns that the build left as text, for where the rules leave that open
     */
    Verdict build(Night night, boolean applied, boolean acceptDeletes, Set<String> stillText) {
        if (night.facts().isMissing() || night.lookup().isMissing()) {
            return new Verdict(Set.of(BuildStopReason.SOURCE_MISSING), Optional.empty(), this);
        }
        SeriesSettings declared = applied ? night.settings() : settings;
        Set<BuildStopReason> stops = EnumSet.noneOf(BuildStopReason.class);
        ExpectedTable newFacts = facts.following(night.facts(), settings.source(), applied, stillText, stops);
        ExpectedTable newLookup = lookup.following(night.lookup(), settings.source(), applied, stillText, stops)
                .holding(night.lookupRows());
        if (stops.contains(BuildStopReason.COLUMN_GONE) || stops.contains(BuildStopReason.READ_COLUMN_GONE)) {
            return new Verdict(stops, Optional.empty(), this);
        }

        LocalDate cutoff = Comparators.max(sealedBefore, cutoff(declared, night.factRows()));
        SortedMultiset<LocalDate> built = days(facts.rows());
        // A day that has never been built is read before it is sealed.
        Predicate<LocalDate> sealed = day -> day.isBefore(built.contains(day) ? cutoff : sealedBefore);
        List<FixtureRow> kept = facts.on(sealed);
        if (!acceptDeletes && losesRows(declared, days(facts.on(sealed.negate())), days(night.factRows()), newLookup)) {
            stops.add(BuildStopReason.DELETES);
        }
        Predicate<String> cubed = Set.of(FixtureColumn.SHOP, FixtureColumn.CITY)::contains;
        boolean onlyCuboids = !settings.rawRows() && !kept.isEmpty();
        if (onlyCuboids ? !newLookup.keeping(cubed).equals(lookup.keeping(cubed)) : !newFacts.converts(kept)) {
            stops.add(BuildStopReason.SEALED_CANNOT_SUPPLY);
        }
        List<FixtureRow> rows = replacing(sealed.negate(), night.factRows());
        // The empty days after the last old one with rows stay open.
        LocalDate sealedEnd = rows.stream()
                .map(FixtureRow::day)
                .filter(day -> day.isBefore(cutoff))
                .map(day -> day.plusDays(1))
                .reduce(sealedBefore, Comparators::max);
        return new Verdict(
                stops,
                Optional.of(BuildStopReason.SEALED_CANNOT_SUPPLY)
                        .filter(unused -> onlyCuboids && (newFacts.retypes(facts) || newLookup.retypes(lookup))),
                new BuildOracle(declared, newFacts.holding(rows), newLookup, sealedEnd));
    }

    /** Of some days, just after a build. {@code thinned} are those from which a row has ever left. */
    Verdict refresh(Night night, Predicate<LocalDate> named, Set<LocalDate> thinned, boolean acceptDeletes) {
        SortedMultiset<LocalDate> guarded =
                days(facts.on(day -> !acceptDeletes && named.test(day) && day.isBefore(sealedBefore)));
        ExpectedTable next = facts.holding(replacing(named, night.factRows()));
        return new Verdict(
                Multisets.containsOccurrences(days(night.factRows()), guarded)
                        ? Set.of()
                        : Set.of(BuildStopReason.DELETES),
                // Counts cannot tell whether the row that left was a sealed one or a late one.
                Optional.of(BuildStopReason.DELETES).filter(unused -> !Collections.disjoint(guarded, thinned)),
                new BuildOracle(settings, next, lookup, sealedBefore));
    }

    /**
     * A gone column is NULL in rows that are read afterwards, and a day that has not changed otherwise need not be read.
     * So those of some days that have not changed stay as an earlier oracle has them.
     */
    BuildOracle leavingUnread(Set<LocalDate> days, BuildOracle before) {
        Predicate<String> compared =
                key -> facts.columns().containsKey(key) && !facts.gone().contains(key);
        Predicate<LocalDate> unread = day -> days.contains(day)
                && facts.holding(facts.on(day::equals))
                        .keeping(compared)
                        .equals(facts.holding(before.facts.on(day::equals)).keeping(compared));
        return new BuildOracle(settings, facts.holding(replacing(unread, before.facts.rows())), lookup, sealedBefore);
    }

    /** The fewest rows that must have turned up in sealed days. */
    int lateRows(Night night) {
        return Multisets.difference(days(night.factRows()), days(facts.rows())).size();
    }

    /** Whether the source has a column that the model neither has nor excludes. */
    boolean lacksColumns(Night night) {
        return lacksColumns(facts, night.facts()) || lacksColumns(lookup, night.lookup());
    }

    private static boolean lacksColumns(ExpectedTable expected, FixtureTable table) {
        return table.parts.values().stream()
                .flatMap(part -> part.columns().stream())
                .anyMatch(column ->
                        !expected.columns().containsKey(column.key()) && !table.excluded.contains(column.key()));
    }

    private boolean losesRows(
            SeriesSettings declared,
            SortedMultiset<LocalDate> unsealed,
            SortedMultiset<LocalDate> source,
            ExpectedTable newLookup) {
        boolean tableEmptied = !unsealed.isEmpty() && source.isEmpty();
        boolean lookupEmptied = !lookup.rows().isEmpty() && newLookup.rows().isEmpty();
        Set<LocalDate> days = declared.partitioned() ? unsealed.elementSet() : Set.of();
        Set<LocalDate> emptied = Sets.difference(days, source.elementSet());
        boolean oldestLoses = days.stream()
                .filter(day -> !day.equals(FixtureRow.UNDATED))
                .filter(day -> unsealed.subMultiset(day.minusYears(1), BoundType.CLOSED, day, BoundType.OPEN)
                        .isEmpty())
                .anyMatch(day -> source.count(day) < unsealed.count(day));
        return switch (declared.keeps()) {
            case ALL -> false;
            case UNSET -> oldestLoses || tableEmptied || !emptied.isEmpty() || lookupEmptied;
            case PERIOD -> oldestLoses || tableEmptied || emptied.contains(FixtureRow.UNDATED);
        };
    }

    /** The first day within the period. Days in the future do not count. */
    private static LocalDate cutoff(SeriesSettings declared, List<FixtureRow> source) {
        return source.stream()
                .map(FixtureRow::day)
                .filter(day -> declared.keeps() == Keeps.PERIOD && !day.isAfter(LocalDate.now(ZoneOffset.UTC)))
                .max(Comparator.naturalOrder())
                .map(newest -> newest.plusDays(1).minusDays(declared.days()))
                .orElse(LocalDate.MIN);
    }

    private List<FixtureRow> replacing(Predicate<LocalDate> days, List<FixtureRow> others) {
        return Stream.concat(facts.on(days.negate()).stream(), others.stream().filter(row -> days.test(row.day())))
                .toList();
    }

    private static SortedMultiset<LocalDate> days(List<FixtureRow> rows) {
        return TreeMultiset.create(Lists.transform(rows, FixtureRow::day));
    }
}
