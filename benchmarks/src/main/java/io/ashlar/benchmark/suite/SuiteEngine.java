package io.ashlar.benchmark.suite;

/** Runs one statement in an engine's JVM. */
@FunctionalInterface
public interface SuiteEngine {
    /** A JVM that dies is one more way for the statement to fail. */
    StatementTask.Outcome run(String sql);
}
