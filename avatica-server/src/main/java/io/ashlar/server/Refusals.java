package io.ashlar.server;

import io.ashlar.schema.AshlarException;

/** The ways in which the server says no. */
public final class Refusals {
    private Refusals() {}

    public static AshlarException bad(String message) {
        return new AshlarException(AshlarException.Code.BAD_ARGUMENT, message);
    }

    public static AshlarException notFound(String kind, String name) {
        return new AshlarException(AshlarException.Code.NOT_FOUND, "There is no " + kind + " '" + name + "'.");
    }

    public static AshlarException conflict(String message) {
        return new AshlarException(AshlarException.Code.CONFLICT, message);
    }

    public static AshlarException tooLarge(String message) {
        return new AshlarException(AshlarException.Code.LIMIT_EXCEEDED, message);
    }

    public static AshlarException busy(String message) {
        return new AshlarException(AshlarException.Code.BUSY, message);
    }

    public static AshlarException unauthenticated(String message) {
        return new AshlarException(AshlarException.Code.UNAUTHENTICATED, message);
    }

    public static AshlarException forbidden(String message) {
        return new AshlarException(AshlarException.Code.FORBIDDEN, message);
    }
}
