package io.ashlar.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.benchmark.Measurement.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkResultsTest {
    @Test
    void aPartialRunReplacesOnlyWhatItMeasured() {
        Measurement pinot = figure("ssb", "1", PinotPeer.NAME, 1);
        Measurement larger = figure("ssb", "10", "DuckDB", 1);
        Measurement raw = figure("raw", "1", "DuckDB", 1);
        Measurement again = figure("ssb", "1", "DuckDB", 2);
        Measurement pinotAgain = figure("ssb", "1", PinotPeer.NAME, 2);
        BenchmarkResults old = new BenchmarkResults(List.of(figure("ssb", "1", "DuckDB", 1), pinot, larger, raw));

        assertThat(old.with(new BenchmarkResults(List.of(again))).figures()).containsExactly(again, pinot, larger, raw);
        assertThat(old.with(new BenchmarkResults(List.of(again, pinotAgain))).figures())
                .containsExactly(again, pinotAgain, larger, raw);
    }

    @Test
    void keepsWhyAQueryFailed(@TempDir Path folder) throws IOException {
        Measure right = new Measure(98, List.of(), Map.of("Q72", "Out of memory"));
        BenchmarkResults results = new BenchmarkResults(
                List.of(new Measurement("tpcds", "1", "Right", "all", Measurement.QUERIES, right, Measure.of(99), 1)));
        Path file = folder.resolve("results.json");

        results.write(file);

        assertThat(Files.readString(file)).containsOnlyOnce("failures");
        assertThat(BenchmarkResults.read(file)).isEqualTo(results);
    }

    private static Measurement figure(String row, String scale, String peer, double value) {
        return new Measurement(row, scale, "Work", peer, "ms", Measure.of(value), Measure.of(10), 1);
    }
}
