package io.ashlar.server.http;

import io.ashlar.schema.AshlarException;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** How an API tells of a failure. */
public record ErrorForm(ToIntFunction<AshlarException.Code> status, Function<AshlarException, Object> body) {
    public static final ErrorForm PROBLEM = new ErrorForm(Problem::status, Problem::of);
}
