/** Window functions. Start at {@link io.ashlar.engine.window.WindowOperator}. */
@NullMarked
package io.ashlar.engine.window;

import org.jspecify.annotations.NullMarked;
