package io.ashlar.tck.benchmark;

import io.ashlar.tck.hbase.SandboxHBase;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A sandbox HBase that starts at its first use and keeps its tables from run to run, and the row that only it has. */
final class HBaseRows implements AutoCloseable {
    private final Bench bench;
    private final Path folder;
    private @Nullable FileChannel lock;
    private @Nullable SandboxHBase sandbox;

    HBaseRows(Bench bench) {
        this.bench = bench;
        this.folder = bench.workspace.place("hbase" + bench.scale.toPlainString(), "");
    }

    /** A store that holds the model, built now or in an earlier run. */
    String store(Model model) throws Exception {
        return sandbox().url(once(model.place(bench.workspace, "hbase"), namespace -> model.build(bench.workspace, sandbox().url(namespace))));
    }

    @Override
    public void close() throws IOException {
        if (sandbox != null) {
            sandbox.close();
        }
        if (lock != null) {
            lock.close();
        }
    }

    @FunctionalInterface
    private interface Loader {
        void load(String name) throws Exception;
    }

    /** Loads something into HBase under a new name, unless that was done before, and returns the name. */
    private String once(Path place, Loader loader) throws Exception {
        var unused = sandbox();
        Path note = bench.workspace.keep(folder.resolve(place.getFileName()), false, draft -> {
            String name = "n" + System.currentTimeMillis();
            loader.load(name);
            Files.writeString(draft.resolve("name"), name);
        });
        return Files.readString(note.resolve("name"));
    }

    private SandboxHBase sandbox() throws IOException {
        if (lock == null) {
            // Two HBases on one folder would ruin it, so a second run waits.
            lock = FileChannel.open(Path.of(folder + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock.lock();
            if (bench.settings.rebuild()) {
                Workspace.delete(folder);
            }
        }
        if (sandbox == null) {
            sandbox = SandboxHBase.start(folder);
        }
        return sandbox;
    }
}
