/** Reads stored rows: chooses a cuboid in each segment, and scans it. Start at {@link io.ashlar.engine.scan.RollupScan} or {@link io.ashlar.engine.scan.SelectScan}. */
@NullMarked
package io.ashlar.engine.scan;

import org.jspecify.annotations.NullMarked;
