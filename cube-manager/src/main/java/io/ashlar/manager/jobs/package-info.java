@NullMarked
package io.ashlar.manager.jobs;

import org.jspecify.annotations.NullMarked;
