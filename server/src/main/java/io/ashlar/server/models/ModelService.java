package io.ashlar.server.models;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.apply.ModelFile;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.launch.SparkBuildEngine;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.Model;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.schema.star.Source;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where clients' models and sources are checked, tried and stored. It has a builder process of its own, so that no
 * designer waits for a running build, and ends that process when it has been idle.
 */
public final class ModelService implements Closeable {
    private static final Duration IDLE = Duration.ofMinutes(10);
    /** The builder takes one call at a time, and each that waits holds a thread. */
    private static final int MOST_CALLS = 16;

    private final StoreHandle store;
    private final ServerOptions options;
    private final SparkBuildEngine engine;
    private final Semaphore calls = new Semaphore(MOST_CALLS);
    private final AtomicLong finished = new AtomicLong();

    public ModelService(StoreHandle store, ServerOptions options) {
        this.store = store;
        this.options = options;
        this.engine = new SparkBuildEngine(options.global().engine());
    }

    public UploadedFiles uploads(String project) {
        return new UploadedFiles(options.folder()
                .toAbsolutePath()
                .normalize()
                .resolve("uploads")
                .resolve(ChecksummedBlobs.label(project)));
    }

    /** For what needs no builder, such as dropping. */
    public CubeManager manager(String project) {
        return new CubeManager(store.store().location(), project, engine, (step, fraction) -> {});
    }

    /** For what reads sources. */
    public <T> T read(String project, Function<CubeManager, T> work) {
        if (!calls.tryAcquire()) {
            throw RequestErrors.busy(MOST_CALLS + " calls that read sources are waiting already. Try again shortly.");
        }
        try {
            return work.apply(manager(project));
        } catch (AshlarException e) {
            throw new AshlarException(
                    e.code(),
                    ModelFile.relative(
                            String.valueOf(e.getMessage()), uploads(project).folder()),
                    e);
        } finally {
            long mine = finished.incrementAndGet();
            calls.release();
            CompletableFuture.delayedExecutor(IDLE.toSeconds(), TimeUnit.SECONDS)
                    .execute(() -> restIfLast(mine));
        }
    }

    /** A client's source, if it is allowed, with an absolute location. A relative path is read as in {@code model}. */
    public Source admit(String project, Source source, Optional<String> model) {
        return allowList(project).check(source, folder(project, model));
    }

    /** Likewise for a folder or database whose tables are to be listed. */
    public Source admitPlace(String project, Source place) {
        return allowList(project).checkPlace(place, uploads(project).folder());
    }

    /**
     * A client's model, if all that it names is allowed.
     *
     * @param folderOf the stored model whose folder its relative paths start from; for none, they start from the uploads
     */
    public ModelFile admit(String project, String text, Function<Model, String> folderOf) {
        if (text.length() > ModelReader.MOST_BYTES) {
            throw RequestErrors.tooLarge("A model has at most " + ModelReader.MOST_BYTES + " bytes.");
        }
        Model model = ModelReader.read("The model", text);
        Path folder = folder(project, Optional.of(folderOf.apply(model)));
        allowList(project).check(model, folder);
        JobService.check(model, options.global());
        return new ModelFile(text, folder, model);
    }

    public List<ServerSettings.Allowance> allowances(String project) {
        return options.settings().allow().stream()
                .filter(allowance -> allowance.projects().contains("*")
                        || allowance.projects().contains(project))
                .toList();
    }

    /** The model as it was last applied. */
    public static ModelVersion latest(ModelState model) {
        return Objects.requireNonNullElse(model.pending(), model.live());
    }

    /** Ends the builder process, unless a call is using it. */
    public void rest() {
        if (calls.tryAcquire(MOST_CALLS)) {
            engine.cancel();
            calls.release(MOST_CALLS);
        }
    }

    @Override
    public void close() {
        engine.close();
    }

    private Path folder(String project, Optional<String> model) {
        return model.flatMap(store.catalog(project).current()::model)
                .map(stored -> Path.of(latest(stored).folder()))
                .orElse(uploads(project).folder());
    }

    private void restIfLast(long call) {
        if (finished.get() == call) {
            rest();
        }
    }

    private SourceAllowList allowList(String project) {
        String location = store.store().location();
        return new SourceAllowList(
                allowances(project),
                uploads(project).folder(),
                location.contains("://") ? List.of(options.folder()) : List.of(options.folder(), Path.of(location)),
                store.catalog(project).current().models().stream()
                        .flatMap(model -> Stream.of(model.live(), latest(model)))
                        .toList());
    }
}
