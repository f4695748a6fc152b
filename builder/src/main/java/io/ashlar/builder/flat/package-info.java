@NullMarked
package io.ashlar.builder.flat;

import org.jspecify.annotations.NullMarked;
