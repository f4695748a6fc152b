@NullMarked
package io.ashlar.builder.process;

import org.jspecify.annotations.NullMarked;
