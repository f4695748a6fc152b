@NullMarked
package io.ashlar.planner.function;

import org.jspecify.annotations.NullMarked;
