package io.ashlar.storage.catalog;

import java.time.Duration;
import java.util.function.UnaryOperator;

/** Reads and replaces one project's root. */
public final class Catalog {
    /** The newest version whose commit has returned, in any process. The same object until it changes, and cheap. */
    public Project current() {
        throw new UnsupportedOperationException();
    }

    /**
     * Applies a change to the newest version and swaps the root, starting again if another commit came first. The
     * change throws to refuse.
     */
    public Project commit(UnaryOperator<Project> change) {
        throw new UnsupportedOperationException();
    }

    /** Deletes data that no project has referred to for the grace period. */
    public void cleanUp(Duration grace) {
        throw new UnsupportedOperationException();
    }
}
