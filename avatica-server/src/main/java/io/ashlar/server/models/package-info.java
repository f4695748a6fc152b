@NullMarked
package io.ashlar.server.models;

import org.jspecify.annotations.NullMarked;
