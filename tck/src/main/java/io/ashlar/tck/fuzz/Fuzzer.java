package io.ashlar.tck.fuzz;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ashlar.builder.api.BuildEngine;
import io.ashlar.schema.AshlarException;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.hbase.SandboxHBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds generated models and compares the answers to generated queries with DuckDB's. A seed decides them all. */
public final class Fuzzer {
    private static final int TIMEOUT_SECONDS = 60;

    /** At the first, any rows that are kept go to disk. At the others, only some operators' do. */
    private static final List<Integer> SPILLING_MEMORY = List.of(64, 1_000, 16_000);

    private final long seed;
    private final BuildEngine engine;
    private final @Nullable SandboxHBase hbase;
    private final Path folder;
    private final Consumer<String> report;
    private final FuzzCounts totals = new FuzzCounts();

    /**
     * A model that shows a difference is left in {@code folder}, with its sources and its local store.
     *
     * @param hbase null to use the local store alone
     * @param report is told of each difference, from any thread
     */
    public Fuzzer(long seed, BuildEngine engine, @Nullable SandboxHBase hbase, Path folder, Consumer<String> report) {
        this.seed = seed;
        this.engine = engine;
        this.hbase = hbase;
        this.folder = folder;
        this.report = report;
    }

    public FuzzCounts totals() {
        return totals;
    }

    /** Asks at least so many different queries, unless it first finds {@code mostDifferences}. */
    public void run(int queries, int perModel, int literals, int threads, int mostDifferences)
            throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<Callable<Boolean>> models = new ArrayList<>();
            for (int asked = 0; asked < queries; asked += perModel) {
                int number = models.size();
                int share = Math.min(perModel, queries - asked);
                models.add(() -> totals.differences() < mostDifferences
                        && tryModel(number, trial -> {
                            for (int shape = 0;
                                    trial.queries() < share && totals.differences() < mostDifferences;
                                    shape++) {
                                trial.run(shape, literals);
                            }
                        }));
            }
            for (Future<Boolean> model : pool.invokeAll(models)) {
                model.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }

    /** Asks one shape of one model again. */
    public void replay(int model, int shape, int literals) throws IOException {
        tryModel(model, trial -> trial.run(shape, literals));
    }

    /** Says whether the model showed no difference. */
    private boolean tryModel(int number, Consumer<QueryChecker> questions) throws IOException {
        Path home = folder.resolve("seed%d-model%d".formatted(seed, number));
        delete(home);
        List<String> differences = new ArrayList<>();
        Consumer<String> noted = report.andThen(differences::add);
        try {
            buildAndAsk(number, Files.createDirectories(home), questions, noted);
        } catch (AshlarException | SQLException e) {
            totals.differences.incrementAndGet();
            noted.accept("DIFFERENCE: ./ashlar fuzz --seed %d --model %d%nThe model was not built: %s"
                    .formatted(seed, number, e));
        }
        totals.models.incrementAndGet();
        if (differences.isEmpty()) {
            delete(home);
        }
        return differences.isEmpty();
    }

    private void buildAndAsk(int number, Path home, Consumer<QueryChecker> questions, Consumer<String> noted)
            throws IOException, SQLException {
        SeededRandom random = new SeededRandom(seed, number);
        GeneratedModel model = ModelGenerator.generate(random);
        String project = "seed%x_model%d".formatted(seed, number);
        List<String> locations = new ArrayList<>(List.of(home.resolve("store").toString()));
        if (hbase != null) {
            locations.add(
                    number % 2 == 0
                            ? hbase.url("remote") + SandboxHBase.ALWAYS_COPROCESSOR + SandboxHBase.NO_CACHE
                            : hbase.url("cached"));
        }
        List<Connection> stores = new ArrayList<>();
        List<Connection> cramped = new ArrayList<>();
        try (DuckDb duck = DuckDb.oracle()) {
            duck.execute(ExpectedAnswer.SET_UP);
            GeneratedModelFiles files = new GeneratedModelFiles(model, home, duck, random);
            files.loadOracle();
            new GeneratedModelBuilder(model, files, locations, project, engine, random).run();
            for (String location : locations) {
                stores.add(DriverManager.getConnection(
                        "jdbc:ashlar:%s;project=%s;queryTimeout=%d".formatted(location, project, TIMEOUT_SECONDS)));
            }
            for (int memory : SPILLING_MEMORY) {
                cramped.add(DriverManager.getConnection("jdbc:ashlar:%s;project=%s;queryTimeout=%d;maxQueryMemory=%d"
                        .formatted(locations.get(0), project, TIMEOUT_SECONDS, memory)));
            }
            questions.accept(new QueryChecker(seed, number, model, duck, stores, cramped, totals, noted));
        } finally {
            for (Connection store : Iterables.concat(stores, cramped)) {
                store.close();
            }
        }
    }

    private static void delete(Path path) throws IOException {
        MoreFiles.deleteRecursively(Files.createDirectories(path), RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
