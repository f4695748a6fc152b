@NullMarked
package io.ashlar.streaming.coordinator;

import org.jspecify.annotations.NullMarked;
