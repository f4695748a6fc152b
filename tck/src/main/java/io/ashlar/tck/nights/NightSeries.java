package io.ashlar.tck.nights;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.build.BuildReport;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.metadata.Project;
import io.ashlar.tck.fuzz.SeededRandom;
import io.ashlar.tck.nights.BuildOracle.Night;
import io.ashlar.tck.nights.BuildOracle.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One model in one store, which is built after each night of changes to its source. */
final class NightSeries {
    private static final String MODEL = "sales";
    private static final Pattern LATE_ROWS = Pattern.compile("(\\d+) rows? that turned up in sealed days");

    private final Path home;
    private final SourceFixture source;
    private final CubeManager manager;
    private final ModelComparison comparison;
    private final SeededRandom random;
    private final ChangeGenerator changes;
    private final NightCounts tally;
    private final List<String> log = new ArrayList<>();
    private final Set<LocalDate> thinned = new HashSet<>();
    private BuildOracle oracle;
    private List<String> lastReport = List.of();

    NightSeries(
            Path home,
            SeriesSettings settings,
            SourceFixture source,
            CubeManager manager,
            ModelComparison comparison,
            SeededRandom random,
            NightCounts tally) {
        this.home = home;
        this.source = source;
        this.manager = manager;
        this.comparison = comparison;
        this.random = random;
        this.changes = new ChangeGenerator(random, settings.source());
        this.tally = tally;
        this.oracle = BuildOracle.unbuilt(settings);
    }

    /** All that has happened, in order. */
    List<String> log() {
        return log;
    }

    void run(int nights) throws IOException, SQLException {
        log.add(oracle.settings().toString());
        Night built = write(oracle.settings(), changes.firstFacts(), changes.firstLookup());
        tally.night(oracle.settings(), List.of());
        build(built, true, false);
        for (int night = 2; night <= nights; night++) {
            FixtureTable facts = built.facts().copy();
            FixtureTable lookup = built.lookup().copy();
            List<String> done = changes.night(facts, lookup, oracle);
            SeriesSettings settings = random.percent(7) ? built.settings().redeclared(random) : built.settings();
            log.add("Night %s: %s%s".formatted(night, done, settings.equals(built.settings()) ? "" : ", " + settings));
            tally.night(settings, done);
            Night before = built;
            built = buildOrRestore(write(settings, facts, lookup), before);
            Multisets.difference(identities(before), identities(built)).forEach(row -> thinned.add(row.day()));
            if (settings.partitioned() && random.percent(12)) {
                maintain(built);
            }
        }
    }

    /** Does what a user would after each stop. Returns the source as it was built in the end. */
    private Night buildOrRestore(Night night, Night last) throws IOException, SQLException {
        boolean applied = !night.settings().equals(last.settings()) || random.percent(20);
        boolean accept = false;
        for (Set<BuildStopReason> stops = build(night, applied, false);
                !stops.isEmpty();
                stops = build(night, applied, accept)) {
            if (stops.contains(BuildStopReason.COLUMN_GONE) && random.percent(90)) {
                applied = true;
            } else if (stops.equals(Set.of(BuildStopReason.DELETES)) && random.percent(70)) {
                accept = true;
            } else {
                log.add("  the source is restored");
                if (!build(write(last.settings(), last.facts(), last.lookup()), false, false)
                        .isEmpty()) {
                    throw new OracleMismatch("The restored source was not built.");
                }
                return last;
            }
        }
        return night;
    }

    private Set<BuildStopReason> build(Night night, boolean applied, boolean accept) throws SQLException {
        BuildOptions options = BuildOptions.CHANGES.acceptingDeletes(accept);
        BuildOracle before = oracle;
        Set<BuildStopReason> stops = attempt(
                (applied ? "build of the file" : "build by name") + (accept ? " --accept-deletes" : ""),
                stillText -> oracle.build(night, applied, accept, stillText),
                () -> applied ? manager.build(home.resolve("sales.json"), options) : manager.build(MODEL, options));
        if (stops.isEmpty()) {
            checkReport(night, before);
        }
        return stops;
    }

    private void checkReport(Night night, BuildOracle before) {
        String said = String.join("\n", lastReport);
        int late = oracle.lateRows(night);
        Matcher counted = LATE_ROWS.matcher(said);
        if (late > (counted.find() ? Integer.parseInt(counted.group(1)) : 0)) {
            throw new OracleMismatch(
                    "At least %s rows have turned up in sealed days, and the build does not say so.".formatted(late));
        }
        if (oracle.lacksColumns(night) && !said.contains("new columns")) {
            throw new OracleMismatch("The source has new columns, and the build does not say so.");
        }
        if (said.contains("Nothing to do")) {
            tally.add("builds with nothing to do");
            Predicate<String> visible = key -> oracle.facts().columns().containsKey(key)
                    && (oracle.settings().rawRows()
                            || oracle.facts().column(key).isRead());
            if (late > 0
                    || oracle.lacksColumns(night)
                    || !oracle.facts().keeping(visible).equals(before.facts().keeping(visible))) {
                throw new OracleMismatch("There was something to do.");
            }
        }
    }

    /** A merge or a refresh. Only a refresh that names sealed days may change an answer. */
    private void maintain(Night night) throws SQLException {
        Function<Set<String>, Verdict> unchanged = stillText -> new Verdict(Set.of(), Optional.empty(), oracle);
        switch (random.below(4)) {
            case 0 -> attempt("merge", unchanged, () -> manager.merge(MODEL, BuildOptions.CHANGES));
            case 1 -> attempt("refresh", unchanged, () -> manager.refresh(MODEL, BuildOptions.CHANGES));
            default -> {
                // Without raw rows, a merged segment is read whole or not at all.
                LocalDate from = oracle.settings().rawRows() ? changes.someDay() : LocalDate.of(2000, 1, 1);
                LocalDate to = oracle.settings().rawRows() ? from.plusDays(random.between(1, 4)) : from.plusYears(300);
                if (!refresh(night, from, to, false).isEmpty() && random.percent(60)) {
                    refresh(night, from, to, true);
                }
            }
        }
    }

    private Set<BuildStopReason> refresh(Night night, LocalDate from, LocalDate to, boolean accept)
            throws SQLException {
        return attempt(
                "refresh --from %s --to %s%s".formatted(from, to, accept ? " --accept-deletes" : ""),
                stillText -> oracle.refresh(night, Range.closedOpen(from, to), thinned, accept),
                () -> manager.refresh(MODEL, BuildOptions.range(from, to).acceptingDeletes(accept)));
    }

    /** Runs a command, and checks it against the verdict. Returns why it stopped. */
    private Set<BuildStopReason> attempt(
            String command, Function<Set<String>, Verdict> rules, Supplier<BuildReport> run) throws SQLException {
        Verdict verdict = rules.apply(Set.of());
        log.add("  %s, expecting the stops %s".formatted(command, verdict.stops()));
        tally.add("commands: " + command.replaceAll(" --from \\S+ --to \\S+", " of a range"));
        Project stored = manager.current();
        BuildReport report;
        try {
            report = run.get();
        } catch (AshlarException refusal) {
            log.add("    " + refusal.getMessage());
            Set<BuildStopReason> stops =
                    Sets.union(verdict.stops(), verdict.mayStop().map(Set::of).orElse(Set.of()));
            checkStop(refusal, stops, stored);
            tally.add(verdict.stops().isEmpty() ? "stops that the rules leave open" : "stops for " + verdict.stops());
            tally.add(NightCounts.STOPS);
            return stops;
        }
        lastReport = Stream.concat(report.lines().stream(), report.warnings().stream())
                .toList();
        lastReport.forEach(line -> log.add("    " + line));
        verdict = rules.apply(textColumns(report));
        if (!verdict.stops().isEmpty()) {
            throw new OracleMismatch("It had to stop, and went ahead.");
        }
        oracle = oracle.settings().source().isFiles()
                ? verdict.next()
                : verdict.next().leavingUnread(comparison.daysWithGoneValues(verdict.next()), oracle);
        comparison.check(oracle);
        tally.add(NightCounts.COMPLETED);
        return Set.of();
    }

    private void checkStop(AshlarException refusal, Set<BuildStopReason> stops, Project stored) throws SQLException {
        if (stops.isEmpty()) {
            throw new OracleMismatch("It stopped, and had no reason to.");
        }
        if (refusal.code() == AshlarException.Code.INTERNAL
                || (stops.equals(Set.of(BuildStopReason.DELETES))
                        && !String.valueOf(refusal.getMessage()).contains("--accept-deletes"))) {
            throw new OracleMismatch("It stopped for the wrong reason.");
        }
        if (!stored.equals(manager.current())) {
            throw new OracleMismatch("It stopped, and changed the catalog.");
        }
        comparison.check(oracle);
    }

    private Night write(SeriesSettings settings, FixtureTable facts, FixtureTable lookup)
            throws IOException, SQLException {
        Files.writeString(home.resolve("sales.json"), settings.model(facts, lookup, source));
        return new Night(settings, facts, lookup, write(facts), write(lookup));
    }

    private List<FixtureRow> write(FixtureTable table) throws IOException, SQLException {
        source.write(table);
        return table.isMissing() ? List.of() : source.read(table);
    }

    private static Multiset<FixtureRow> identities(Night night) {
        return ImmutableMultiset.copyOf(Lists.transform(
                night.factRows(), row -> row.keeping(Set.of(FixtureColumn.ID, FixtureColumn.DAY)::contains)));
    }

    private static Set<String> textColumns(BuildReport report) {
        return report.model().star().tables().stream()
                .flatMap(table -> table.fields().stream())
                .filter(field -> field.type().equals(SqlType.VARCHAR))
                .map(field -> FixtureColumn.keyOf(field.name()))
                .collect(Collectors.toSet());
    }
}
