@NullMarked
package io.ashlar.planner.plan;

import org.jspecify.annotations.NullMarked;
