@NullMarked
package io.ashlar.schema.model;

import org.jspecify.annotations.NullMarked;
