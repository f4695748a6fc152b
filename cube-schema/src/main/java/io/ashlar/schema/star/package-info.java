@NullMarked
package io.ashlar.schema.star;

import org.jspecify.annotations.NullMarked;
