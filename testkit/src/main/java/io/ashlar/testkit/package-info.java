/** What the tests of several modules share. Start at {@code Mutations}. */
@NullMarked
package io.ashlar.testkit;

import org.jspecify.annotations.NullMarked;
