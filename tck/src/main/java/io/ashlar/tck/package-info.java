/** What the conformance suite and the benchmarks share: DuckDB as the judge of answers. */
@NullMarked
package io.ashlar.tck;

import org.jspecify.annotations.NullMarked;
