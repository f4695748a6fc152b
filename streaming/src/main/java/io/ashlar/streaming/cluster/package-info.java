@NullMarked
package io.ashlar.streaming.cluster;

import org.jspecify.annotations.NullMarked;
