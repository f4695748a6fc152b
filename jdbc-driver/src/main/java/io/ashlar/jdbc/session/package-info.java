@NullMarked
package io.ashlar.jdbc.session;

import org.jspecify.annotations.NullMarked;
