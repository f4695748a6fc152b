@NullMarked
package io.ashlar.storage.eval;

import org.jspecify.annotations.NullMarked;
