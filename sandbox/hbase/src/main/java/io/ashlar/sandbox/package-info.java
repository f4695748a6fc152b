/** Runs a real HBase on loopback, for trying Ashlar and for tests. Start at {@code HBaseSandbox}. */
@NullMarked
package io.ashlar.sandbox;

import org.jspecify.annotations.NullMarked;
