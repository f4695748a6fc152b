@NullMarked
package io.ashlar.storage.local;

import org.jspecify.annotations.NullMarked;
