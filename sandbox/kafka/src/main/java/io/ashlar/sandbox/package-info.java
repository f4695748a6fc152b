/** Runs a real Kafka on loopback, for trying Ashlar and for tests. Start at {@code KafkaSandbox}. */
@NullMarked
package io.ashlar.sandbox;

import org.jspecify.annotations.NullMarked;
