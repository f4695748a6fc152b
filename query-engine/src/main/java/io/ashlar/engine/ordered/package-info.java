/** Aggregates that need every row of a group, such as a median or a list. Start at {@link io.ashlar.engine.ordered.RowAggregateOperator}. */
@NullMarked
package io.ashlar.engine.ordered;

import org.jspecify.annotations.NullMarked;
