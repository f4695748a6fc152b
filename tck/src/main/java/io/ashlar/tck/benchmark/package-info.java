@NullMarked
package io.ashlar.tck.benchmark;

import org.jspecify.annotations.NullMarked;
