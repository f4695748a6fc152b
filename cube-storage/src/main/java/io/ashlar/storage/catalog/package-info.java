@NullMarked
package io.ashlar.storage.catalog;

import org.jspecify.annotations.NullMarked;
