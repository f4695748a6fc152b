@NullMarked
package io.ashlar.hbase;

import org.jspecify.annotations.NullMarked;
