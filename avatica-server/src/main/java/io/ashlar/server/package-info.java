@NullMarked
package io.ashlar.server;

import org.jspecify.annotations.NullMarked;
