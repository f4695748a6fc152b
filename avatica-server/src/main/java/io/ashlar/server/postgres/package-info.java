@NullMarked
package io.ashlar.server.postgres;

import org.jspecify.annotations.NullMarked;
