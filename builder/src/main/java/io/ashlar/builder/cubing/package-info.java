@NullMarked
package io.ashlar.builder.cubing;

import org.jspecify.annotations.NullMarked;
