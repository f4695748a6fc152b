package io.ashlar.schema;

import org.jspecify.annotations.Nullable;

/** A failure whose message is meant for the user: it names the thing at fault and the next step. */
public final class AshlarException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, and the SQLSTATE that clients see for it. */
    public enum Code {
        BAD_MODEL("22023"),
        BAD_SOURCE("22000"),
        BAD_ARGUMENT("22023"),
        BAD_VALUE("22018"),
        OVERFLOW("22003"),
        DIVISION_BY_ZERO("22012"),
        TOO_MANY_ROWS("21000"),
        SYNTAX("42601"),
        BAD_QUERY("42000"),
        NOT_FOUND("42704"),
        NOT_BUILT("55000"),
        NO_CUBOID("42000"),
        LIMIT_EXCEEDED("54000"),
        OUT_OF_MEMORY("53200"),
        CANCELLED("57014"),
        TIMED_OUT("57014"),
        CONFLICT("40001"),
        UNAUTHENTICATED("28000"),
        FORBIDDEN("42501"),
        BUSY("53300"),
        UNREACHABLE("08001"),
        IO("58030"),
        DAMAGED("XX001"),
        NEWER_FORMAT("55000"),
        INTERNAL("XX000");

        private final String sqlState;

        Code(String sqlState) {
            this.sqlState = sqlState;
        }

        public String sqlState() {
            return sqlState;
        }
    }

    private final Code code;

    public AshlarException(Code code, String message) {
        this(code, message, null);
    }

    public AshlarException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** The same failure, naming the expression or measure that met it. */
    public AshlarException computing(Object what) {
        return new AshlarException(code, "Cannot compute %s. %s".formatted(what, getMessage()), this);
    }

    public Code code() {
        return code;
    }
}
