@NullMarked
package io.ashlar.manager.settings;

import org.jspecify.annotations.NullMarked;
