@NullMarked
package io.ashlar.planner.tables;

import org.jspecify.annotations.NullMarked;
