@NullMarked
package io.ashlar.storage.build;

import org.jspecify.annotations.NullMarked;
