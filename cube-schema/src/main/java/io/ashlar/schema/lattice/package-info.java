@NullMarked
package io.ashlar.schema.lattice;

import org.jspecify.annotations.NullMarked;
