/**
 * Looks at a source for someone who is drafting a model. Start at {@code SourceAnalyzer}.
 *
 * <p>A library guesses the delimiter. The other detectors guess nothing: they try the values of the source's options on the readers
 * that builds use, keep those that read every value, and stop if two of them differ. A library's likeliest format might be one that
 * no option can state, or that a build would read in another way.
 */
@NullMarked
package io.ashlar.builder.profile;

import org.jspecify.annotations.NullMarked;
