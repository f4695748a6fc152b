@NullMarked
package io.ashlar.schema;

import org.jspecify.annotations.NullMarked;
