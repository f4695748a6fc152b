@NullMarked
package io.ashlar.tck.benchmark.engine;

import org.jspecify.annotations.NullMarked;
