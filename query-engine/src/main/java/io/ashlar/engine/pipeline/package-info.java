/** How rows flow between operators on all cores, and what an operator may hold. Start at {@link io.ashlar.engine.pipeline.Pipeline}. */
@NullMarked
package io.ashlar.engine.pipeline;

import org.jspecify.annotations.NullMarked;
