@NullMarked
package io.ashlar.server.avatica;

import org.jspecify.annotations.NullMarked;
