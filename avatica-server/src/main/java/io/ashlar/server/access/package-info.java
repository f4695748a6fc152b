@NullMarked
package io.ashlar.server.access;

import org.jspecify.annotations.NullMarked;
