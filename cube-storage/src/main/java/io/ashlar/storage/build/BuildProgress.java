package io.ashlar.storage.build;

/** Hears how far a build has come. */
@FunctionalInterface
public interface BuildProgress {
    /** {@code fraction} is of this step, from 0 to 1. */
    void report(String step, double fraction);
}
