@NullMarked
package io.ashlar.planner.remainder;

import org.jspecify.annotations.NullMarked;
