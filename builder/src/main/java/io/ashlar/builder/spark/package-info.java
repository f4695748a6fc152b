@NullMarked
package io.ashlar.builder.spark;

import org.jspecify.annotations.NullMarked;
