@NullMarked
package io.ashlar.server.api;

import org.jspecify.annotations.NullMarked;
