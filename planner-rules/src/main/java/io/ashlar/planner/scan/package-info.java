@NullMarked
package io.ashlar.planner.scan;

import org.jspecify.annotations.NullMarked;
