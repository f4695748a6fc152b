@NullMarked
package io.ashlar.tck.hbase;

import org.jspecify.annotations.NullMarked;
