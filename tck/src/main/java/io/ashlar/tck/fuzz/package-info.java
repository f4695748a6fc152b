@NullMarked
package io.ashlar.tck.fuzz;

import org.jspecify.annotations.NullMarked;
