package io.ashlar.tck.nights;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ashlar.builder.api.BuildEngine;
import io.ashlar.manager.CubeManager;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.Project;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.cluster.SandboxHive;
import io.ashlar.tck.fuzz.SeededRandom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs series of nights with one builder. The seed and a series' number decide all that happens in it. */
final class NightsRunner implements AutoCloseable {
    private final long seed;
    private final BuildEngine engine;
    private final Path folder;
    private final NightCounts tally = new NightCounts();
    private @Nullable SandboxHive hive;

    /** A series that shows a difference is left in {@code folder}, with its files and its store. */
    NightsRunner(long seed, BuildEngine engine, Path folder) {
        this.seed = seed;
        this.engine = engine;
        this.folder = folder;
    }

    NightCounts tally() {
        return tally;
    }

    /** Numbers go through the kinds of source, and through the kinds of {@code sourceKeeps}, in turn. */
    static FixtureKind sourceOf(int series) {
        return FixtureKind.values()[series % FixtureKind.values().length];
    }

    /** Returns the difference that ended it, after the nights that led there. */
    Optional<String> run(int number, int nights) throws Exception {
        Path home = folder.resolve("seed%d-series%d".formatted(seed, number));
        delete(home);
        String store = Files.createDirectories(home).resolve("store").toString();
        StoreHandle.openOrCreate(store).close();
        SeededRandom random = new SeededRandom(seed, number);
        SeriesSettings settings = SeriesSettings.generate(
                sourceOf(number), SeriesSettings.Keeps.values()[number % SeriesSettings.Keeps.values().length], random);
        try (DuckDb duck = DuckDb.oracle();
                Connection ashlar = DriverManager.getConnection("jdbc:ashlar:" + store)) {
            NightSeries series = new NightSeries(
                    home,
                    settings,
                    source(settings.source(), "seed%x_series%d".formatted(seed, number), home, duck, random),
                    new CubeManager(store, Project.DEFAULT, engine, (step, fraction) -> {}),
                    new ModelComparison(ashlar, duck),
                    random,
                    tally);
            try {
                series.run(nights);
            } catch (RuntimeException | SQLException e) {
                tally.add(NightCounts.DIFFERENCES);
                return Optional.of("%s%nDIFFERENCE: ./ashlar nights --seed %d --series %d --per-series %d%n%s"
                        .formatted(
                                String.join("\n", series.log()),
                                seed,
                                number,
                                nights,
                                e instanceof OracleMismatch ? e.getMessage() : Throwables.getStackTraceAsString(e)));
            }
        }
        delete(home);
        return Optional.empty();
    }

    private SourceFixture source(FixtureKind kind, String schema, Path home, DuckDb duck, SeededRandom random)
            throws Exception {
        return switch (kind) {
            case CSV, PARQUET -> new FileFixture(home, kind, duck);
            case POSTGRES, POSTGRES_CHANGED_AT -> new PostgresFixture(schema, kind);
            case HIVE ->
                new HiveFixture(hive(), schema, random.percent(30), new FileFixture(home, FixtureKind.PARQUET, duck));
        };
    }

    private SandboxHive hive() throws Exception {
        if (hive == null) {
            Path home = folder.resolve("seed%d-hive".formatted(seed));
            delete(home);
            hive = SandboxHive.start(Files.createDirectories(home));
        }
        return hive;
    }

    @Override
    public void close() {
        if (hive != null) {
            hive.close();
        }
    }

    private static void delete(Path path) throws IOException {
        MoreFiles.deleteRecursively(Files.createDirectories(path), RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
