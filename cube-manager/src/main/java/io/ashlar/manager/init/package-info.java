@NullMarked
package io.ashlar.manager.init;

import org.jspecify.annotations.NullMarked;
