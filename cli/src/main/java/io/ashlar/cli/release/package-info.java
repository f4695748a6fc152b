@NullMarked
package io.ashlar.cli.release;

import org.jspecify.annotations.NullMarked;
