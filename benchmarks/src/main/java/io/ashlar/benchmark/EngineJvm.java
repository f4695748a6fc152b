package io.ashlar.benchmark;

import com.google.common.collect.Iterables;
import io.ashlar.benchmark.engine.EngineJvmMain;
import io.ashlar.benchmark.engine.EngineTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's JVM. It starts at its first task, stays warm between tasks, and starts anew after one has failed. */
final class EngineJvm implements AutoCloseable {
    private static final int LINES_OF_LOG = 12;

    private final String name;
    private final List<String> command = new ArrayList<>();
    private final Path scratch;
    private final Path log;
    private @Nullable Process process;

    EngineJvm(String name, String classPath, List<String> options, Path scratch) {
        this.name = name;
        this.scratch = scratch;
        this.log = scratch.resolve(name + "-" + UUID.randomUUID() + ".log");
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Dashlar.home=" + Checkout.HOME, "-Djava.io.tmpdir=" + scratch, "-cp", classPath));
        command.addAll(options);
        command.add(EngineJvmMain.class.getName());
    }

    /** Options that open packages of the JDK to reflection. */
    static Stream<String> opening(String... packages) {
        return Arrays.stream(packages).map("--add-opens=java.base/%s=ALL-UNNAMED"::formatted);
    }

    /** Ends the JVM if the task outlasts the limit, as one does that fills the heap and then only collects garbage. */
    <R> R run(EngineTask<R> task, Duration limit) throws IOException, ClassNotFoundException {
        Process running = started();
        CompletableFuture<Boolean> overdue =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
        // Through its handle, which leaves the output open for its reader.
        var unused = overdue.thenAccept(late -> {
            if (late) {
                running.toHandle().destroyForcibly();
            }
        });
        try {
            return run(task);
        } catch (IOException e) {
            throw overdue.getNow(false)
                    ? new IOException("%s gave no answer in %d s".formatted(name, limit.toSeconds()), e)
                    : e;
        } finally {
            overdue.complete(false);
        }
    }

    @SuppressWarnings("unchecked") // The JVM writes back what the task returned.
    <R> R run(EngineTask<R> task) throws IOException, ClassNotFoundException {
        Path file = scratch.resolve(name + ".job");
        EngineJvmMain.write(file, task);
        Process running = started();
        running.outputWriter().append(file + "\n").flush();
        BufferedReader output = running.inputReader();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.equals(EngineJvmMain.DONE)) {
                return (R) EngineJvmMain.read(file);
            }
        }
        close();
        List<String> lines = Files.readAllLines(log).stream()
                .filter(line -> !line.matches("\\s*(\\.\\.\\. .*|at (?!io.ashlar).*)?"))
                .toList();
        List<String> causes = lines.stream()
                .filter(line -> line.matches("(Caused by: )?[\\w.$]+(Exception|Error)\\b.*"))
                .toList();
        int from = causes.isEmpty()
                ? Math.max(0, lines.size() - LINES_OF_LOG)
                : lines.lastIndexOf(Iterables.getLast(causes));
        throw new IOException(name + " failed: "
                + String.join("\n", Iterables.limit(lines.subList(from, lines.size()), LINES_OF_LOG)));
    }

    /** Lets it end by itself, so that a profiler can write its file. */
    @Override
    public void close() throws IOException {
        Process ending = process;
        process = null;
        if (ending != null) {
            ending.getOutputStream().close();
            ending.onExit()
                    .completeOnTimeout(ending, 1, TimeUnit.MINUTES)
                    .join()
                    .destroyForcibly();
        }
    }

    private Process started() throws IOException {
        if (process == null) {
            process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        }
        return process;
    }
}
