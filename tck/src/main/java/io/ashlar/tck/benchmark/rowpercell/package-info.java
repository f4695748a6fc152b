@NullMarked
package io.ashlar.tck.benchmark.rowpercell;

import org.jspecify.annotations.NullMarked;
