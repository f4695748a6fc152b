/** Rows that an operator keeps: in memory while there is room, and then on disk. Start at {@link io.ashlar.engine.spill.RowBuffer}. */
@NullMarked
package io.ashlar.engine.spill;

import org.jspecify.annotations.NullMarked;
