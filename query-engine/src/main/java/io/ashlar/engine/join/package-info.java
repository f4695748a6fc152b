/** Joins outside the star. Start at {@link io.ashlar.engine.join.InnerJoinOperator}, which orders them, or at {@link io.ashlar.engine.join.HashJoin}, which runs one. */
@NullMarked
package io.ashlar.engine.join;

import org.jspecify.annotations.NullMarked;
