@NullMarked
package io.ashlar.builder;

import org.jspecify.annotations.NullMarked;
