@NullMarked
package io.ashlar.planner.algebra;

import org.jspecify.annotations.NullMarked;
