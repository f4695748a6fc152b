@NullMarked
package io.ashlar.planner.postgres;

import org.jspecify.annotations.NullMarked;
