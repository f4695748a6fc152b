/** Runs a plan by starting the operator of each step, and holds the small operators. Start at {@link io.ashlar.engine.operator.PlanExecutor}. */
@NullMarked
package io.ashlar.engine.operator;

import org.jspecify.annotations.NullMarked;
