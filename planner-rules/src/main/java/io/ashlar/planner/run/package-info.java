@NullMarked
package io.ashlar.planner.run;

import org.jspecify.annotations.NullMarked;
