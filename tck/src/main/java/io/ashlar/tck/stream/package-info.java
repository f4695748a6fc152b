@NullMarked
package io.ashlar.tck.stream;

import org.jspecify.annotations.NullMarked;
