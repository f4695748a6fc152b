@NullMarked
package io.ashlar.streaming.event;

import org.jspecify.annotations.NullMarked;
