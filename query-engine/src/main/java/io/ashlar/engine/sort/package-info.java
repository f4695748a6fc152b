/** ORDER BY and LIMIT, and the sorted groups that windows read. Start at {@link io.ashlar.engine.sort.SortOperator}. */
@NullMarked
package io.ashlar.engine.sort;

import org.jspecify.annotations.NullMarked;
