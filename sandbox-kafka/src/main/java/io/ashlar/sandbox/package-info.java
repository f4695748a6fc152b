@NullMarked
package io.ashlar.sandbox;

import org.jspecify.annotations.NullMarked;
