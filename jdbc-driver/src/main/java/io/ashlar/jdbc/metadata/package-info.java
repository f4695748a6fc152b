@NullMarked
package io.ashlar.jdbc.metadata;

import org.jspecify.annotations.NullMarked;
