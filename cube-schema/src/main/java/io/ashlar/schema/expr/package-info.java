@NullMarked
package io.ashlar.schema.expr;

import org.jspecify.annotations.NullMarked;
