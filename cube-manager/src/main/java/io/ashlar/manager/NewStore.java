package io.ashlar.manager;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;

/** A local store that does not exist yet. It is made under another name, and takes its own only once it holds a model. */
final class NewStore implements AutoCloseable {
    private final Path target;
    private final Path scratch;
    private final Thread onExit = new Thread(this::delete);

    NewStore(Path target) {
        this.target = target;
        Path existing = target;
        while (!Files.exists(existing)) {
            existing = Objects.requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new AshlarException(
                    AshlarException.Code.IO,
                    "The store %s cannot be made, since %s is not a folder that may be written to. Choose another --store."
                            .formatted(target, existing));
        }
        this.scratch = existing.resolve(".ashlar-new-" + UUID.randomUUID());
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    String location() {
        return scratch.toString();
    }

    /** False if another process made the store first. */
    boolean publish() {
        try {
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            if (Files.exists(target)) {
                return false;
            }
            throw new AshlarException(
                    AshlarException.Code.IO, "The store " + target + " cannot be made: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        delete();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }

    private void delete() {
        try {
            if (Files.exists(scratch)) {
                MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            // The failure that brought us here matters more than a folder left behind.
        }
    }
}
