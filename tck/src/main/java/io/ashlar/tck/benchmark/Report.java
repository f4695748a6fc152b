package io.ashlar.tck.benchmark;

import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prints each race query by query, and at the end one line for each kind of work. */
final class Report {
    /** Less is better on both sides, so a ratio above 1 is in Ashlar's favour. */
    record Row(String work, String peer, String unit, double ours, double theirs) {}

    /** Milliseconds, by query. */
    record Latencies(String name, double[] median, double[] p99) {}

    private final PrintStream out;
    private final List<Row> rows = new ArrayList<>();

    Report(PrintStream out) {
        this.out = out;
    }

    void add(Row row) {
        rows.add(row);
    }

    void addRace(String work, List<QueryTemplate> queries, Latencies ours, Latencies theirs) {
        line("%n%s: %s against %s, in milliseconds%n", work, ours.name(), theirs.name());
        line("%-8s %12s %12s %12s %12s %8s", "query", "median", "p99", "peer median", "peer p99", "ratio");
        for (int i = 0; i < queries.size(); i++) {
            latency(queries.get(i).name(), ours.median()[i], ours.p99()[i], theirs.median()[i], theirs.p99()[i]);
        }
        double ourMean = geometricMean(ours.median());
        double theirMean = geometricMean(theirs.median());
        latency("geomean", ourMean, geometricMean(ours.p99()), theirMean, geometricMean(theirs.p99()));
        add(new Row(work, theirs.name(), "ms", ourMean, theirMean));
    }

    void printSummary() {
        line("%n%-26s %13s %13s %8s  %s", "work", "Ashlar", "peer", "ratio", "peer is");
        for (Row row : rows) {
            line(
                    "%-26s %10.3f %-2s %10.3f %-2s %7.2fx  %s",
                    row.work(),
                    row.ours(),
                    row.unit(),
                    row.theirs(),
                    row.unit(),
                    row.theirs() / row.ours(),
                    row.peer());
        }
    }

    private void latency(String name, double median, double p99, double peerMedian, double peerP99) {
        line("%-8s %12.3f %12.3f %12.3f %12.3f %7.2fx", name, median, p99, peerMedian, peerP99, peerMedian / median);
    }

    @FormatMethod
    private void line(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
    }

    private static double geometricMean(double[] values) {
        return Math.exp(Arrays.stream(values).map(Math::log).average().orElseThrow());
    }
}
