@NullMarked
package io.ashlar.tck.foodmart;

import org.jspecify.annotations.NullMarked;
