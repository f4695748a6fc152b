@NullMarked
package io.ashlar.manager;

import org.jspecify.annotations.NullMarked;
