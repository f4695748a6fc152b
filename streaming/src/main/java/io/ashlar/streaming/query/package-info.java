@NullMarked
package io.ashlar.streaming.query;

import org.jspecify.annotations.NullMarked;
