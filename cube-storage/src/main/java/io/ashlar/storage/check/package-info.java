@NullMarked
package io.ashlar.storage.check;

import org.jspecify.annotations.NullMarked;
