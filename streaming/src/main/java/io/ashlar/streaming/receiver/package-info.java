@NullMarked
package io.ashlar.streaming.receiver;

import org.jspecify.annotations.NullMarked;
