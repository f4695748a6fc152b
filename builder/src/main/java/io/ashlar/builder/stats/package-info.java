@NullMarked
package io.ashlar.builder.stats;

import org.jspecify.annotations.NullMarked;
