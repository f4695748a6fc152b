package io.ashlar.benchmark;

import com.google.common.collect.Multimaps;
import com.sun.management.OperatingSystemMXBean;
import io.ashlar.benchmark.Measurement.Measure;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The latest figure of each row at each scale, kept in a file so that a row can be measured again on its own. */
record BenchmarkResults(List<Measurement> figures) {
    static final String LIMIT = "the limit";
    static final String ALL_QUERIES = "all of them";

    private static final String BEGIN = "<!-- figures: begin -->";
    private static final String END = "<!-- figures: end -->";

    static BenchmarkResults read(Path file) throws IOException {
        return Files.exists(file)
                ? BenchmarkModel.JSON.readValue(file.toFile(), BenchmarkResults.class)
                : new BenchmarkResults(List.of());
    }

    void write(Path file) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        BenchmarkModel.JSON.writeValue(file.toFile(), this);
    }

    /** With all that a row gave at a scale replaced. */
    BenchmarkResults with(String row, String scale, List<Measurement> measured) {
        return new BenchmarkResults(Stream.concat(
                        figures.stream()
                                .filter(old ->
                                        !old.row().equals(row) || !old.scale().equals(scale)),
                        measured.stream())
                .sorted(Comparator.comparing((Measurement figure) -> BenchmarkRow.named(figure.row()))
                        .thenComparing(figure -> new BigDecimal(figure.scale())))
                .toList());
    }

    /** With all the rows that later runs have measured replaced. Where those left Pinot out, its figures stay. */
    BenchmarkResults with(BenchmarkResults later) {
        BenchmarkResults all = this;
        for (List<Measurement> measured : Multimaps.asMap(
                        Multimaps.index(later.figures, figure -> List.of(figure.row(), figure.scale())))
                .values()) {
            String row = measured.get(0).row();
            String scale = measured.get(0).scale();
            List<Measurement> latest = new ArrayList<>(measured);
            if (measured.stream().noneMatch(BenchmarkResults::isAgainstPinot)) {
                figures.stream()
                        .filter(old -> old.row().equals(row) && old.scale().equals(scale) && isAgainstPinot(old))
                        .forEach(latest::add);
            }
            all = all.with(row, scale, latest);
        }
        return all;
    }

    String summary() {
        List<Measurement> all = new ArrayList<>(figures);
        growth(BuildBenchmarks.BUILD, "Growth of build time", 11).ifPresent(all::add);
        growth(SsbBenchmarks.LOCAL, "Growth of SSB latency", 1.5).ifPresent(all::add);
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return MarkdownTables.summary(all)
                + "\n%d %s cores, %d GiB, Java %s. At every scale Ashlar built with `-Xmx%s` and answered with `-Xmx%dm`, unless the work names another heap.\n"
                        .formatted(
                                Runtime.getRuntime().availableProcessors(),
                                System.getProperty("os.arch"),
                                Math.round(memory / 0x1p30),
                                System.getProperty("java.version"),
                                Checkout.BUILD_HEAP,
                                BenchmarkContext.QUERY_HEAP_MIB);
    }

    /** Replaces what lies between the two marker lines of a page, and draws the chart beside it. */
    void publish(Path page) throws IOException {
        String text = Files.readString(page);
        if (!text.contains(BEGIN) || text.indexOf(END) < text.indexOf(BEGIN)) {
            throw new IOException("%s needs a line %s and, after it, a line %s.".formatted(page, BEGIN, END));
        }
        Files.writeString(page.resolveSibling("performance.svg"), RatioChart.of(figures));
        Files.writeString(
                page,
                text.substring(0, text.indexOf(BEGIN))
                        + BEGIN + "\n\n![Each ratio beside its target](performance.svg)\n\n" + summary()
                        + "\n" + text.substring(text.indexOf(END)));
    }

    private Optional<Measurement> growth(String of, String work, double limit) {
        return ours(of, "1")
                .flatMap(small -> ours(of, "10")
                        .map(large -> new Measurement(
                                "", "1 to 10", work, LIMIT, "times", Measure.of(large / small), Measure.of(limit), 1)));
    }

    private Optional<Double> ours(String work, String scale) {
        return figures.stream()
                .filter(figure -> figure.work().equals(work) && figure.scale().equals(scale))
                .map(figure -> figure.ours().value())
                .findFirst();
    }

    private static boolean isAgainstPinot(Measurement figure) {
        return figure.peer().equals(PinotPeer.NAME);
    }
}
