@NullMarked
package io.ashlar.planner.typing;

import org.jspecify.annotations.NullMarked;
