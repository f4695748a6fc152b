/** Runs a real Hive on loopback, for trying Ashlar and for tests. Start at {@code HiveSandbox}. */
@NullMarked
package io.ashlar.sandbox;

import org.jspecify.annotations.NullMarked;
