@NullMarked
package io.ashlar.manager.engine;

import org.jspecify.annotations.NullMarked;
