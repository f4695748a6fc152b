/** GROUP BY, over stored rows or over another operator. Start at {@link io.ashlar.engine.aggregate.AggregateOperator}. */
@NullMarked
package io.ashlar.engine.aggregate;

import org.jspecify.annotations.NullMarked;
