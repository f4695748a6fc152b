@NullMarked
package io.ashlar.storage.dictionary;

import org.jspecify.annotations.NullMarked;
