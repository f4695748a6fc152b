@NullMarked
package io.ashlar.storage.vector;

import org.jspecify.annotations.NullMarked;
