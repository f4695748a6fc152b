@NullMarked
package io.ashlar.server.http;

import org.jspecify.annotations.NullMarked;
