@NullMarked
package io.ashlar.planner.rules;

import org.jspecify.annotations.NullMarked;
