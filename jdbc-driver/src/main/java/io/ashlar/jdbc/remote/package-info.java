@NullMarked
package io.ashlar.jdbc.remote;

import org.jspecify.annotations.NullMarked;
