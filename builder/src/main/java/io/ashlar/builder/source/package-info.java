@NullMarked
package io.ashlar.builder.source;

import org.jspecify.annotations.NullMarked;
