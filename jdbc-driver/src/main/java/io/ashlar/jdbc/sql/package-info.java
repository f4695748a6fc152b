@NullMarked
package io.ashlar.jdbc.sql;

import org.jspecify.annotations.NullMarked;
