/**
 * Runs long queries one by one, so that a failure costs only its own query, and checks their rows against DuckDB's. Start at
 * {@code SuiteRun}.
 */
@NullMarked
package io.ashlar.benchmark.suite;

import org.jspecify.annotations.NullMarked;
