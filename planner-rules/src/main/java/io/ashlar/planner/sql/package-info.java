@NullMarked
package io.ashlar.planner.sql;

import org.jspecify.annotations.NullMarked;
