@NullMarked
package io.ashlar.planner.adapter;

import org.jspecify.annotations.NullMarked;
