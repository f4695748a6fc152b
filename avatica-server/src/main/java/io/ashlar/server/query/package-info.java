@NullMarked
package io.ashlar.server.query;

import org.jspecify.annotations.NullMarked;
