@NullMarked
package io.ashlar.streaming.fragment;

import org.jspecify.annotations.NullMarked;
