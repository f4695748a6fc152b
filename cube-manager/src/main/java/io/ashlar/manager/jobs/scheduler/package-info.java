@NullMarked
package io.ashlar.manager.jobs.scheduler;

import org.jspecify.annotations.NullMarked;
