@NullMarked
package io.ashlar.server.console;

import org.jspecify.annotations.NullMarked;
