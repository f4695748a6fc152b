@NullMarked
package io.ashlar.storage.scan;

import org.jspecify.annotations.NullMarked;
