@NullMarked
package io.ashlar.planner;

import org.jspecify.annotations.NullMarked;
