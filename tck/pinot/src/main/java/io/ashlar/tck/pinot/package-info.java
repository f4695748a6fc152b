@NullMarked
package io.ashlar.tck.pinot;

import org.jspecify.annotations.NullMarked;
