/** The grants that a server stores, as far as a change to a model must respect them. Start at {@code Grant}. */
@NullMarked
package io.ashlar.manager.access;

import org.jspecify.annotations.NullMarked;
