@NullMarked
package io.ashlar.streaming;

import org.jspecify.annotations.NullMarked;
