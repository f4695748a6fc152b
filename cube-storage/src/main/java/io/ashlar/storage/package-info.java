@NullMarked
package io.ashlar.storage;

import org.jspecify.annotations.NullMarked;
