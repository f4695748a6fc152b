@NullMarked
package io.ashlar.server.kylin;

import org.jspecify.annotations.NullMarked;
