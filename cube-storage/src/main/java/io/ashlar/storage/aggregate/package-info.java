@NullMarked
package io.ashlar.storage.aggregate;

import org.jspecify.annotations.NullMarked;
