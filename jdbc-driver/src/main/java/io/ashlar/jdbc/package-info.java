@NullMarked
package io.ashlar.jdbc;

import org.jspecify.annotations.NullMarked;
