@NullMarked
package io.ashlar.cli.output;

import org.jspecify.annotations.NullMarked;
