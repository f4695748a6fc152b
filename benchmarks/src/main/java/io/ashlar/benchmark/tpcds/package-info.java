/** TPC-DS's data, models and queries, taken from the libraries that publish them. Start at {@code TpcdsTables}. */
@NullMarked
package io.ashlar.benchmark.tpcds;

import org.jspecify.annotations.NullMarked;
