@NullMarked
package io.ashlar.manager.jobs.notice;

import org.jspecify.annotations.NullMarked;
