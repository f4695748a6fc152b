@NullMarked
package io.ashlar.storage.block;

import org.jspecify.annotations.NullMarked;
