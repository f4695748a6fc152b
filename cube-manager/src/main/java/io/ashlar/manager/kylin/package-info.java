@NullMarked
package io.ashlar.manager.kylin;

import org.jspecify.annotations.NullMarked;
