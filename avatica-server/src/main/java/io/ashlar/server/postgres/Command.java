package io.ashlar.server.postgres;

import io.ashlar.jdbc.session.Result;
import java.util.function.Consumer;
import java.util.function.Function;

/** A statement, parsed as far as the connection needs. */
sealed interface Command {
    /** One for the planner. */
    record Query(String sql) implements Command {}

    /** A query whose rows are kept under a name. */
    record Declare(String name, boolean hold, Query query) implements Command {}

    /** One that returns rows. None is read, and nothing changes, until they are asked for. */
    record Listing(String tag, Function<Backend, Result> rows) implements Command {}

    /** One that returns no rows. An empty statement has an empty tag. */
    record Action(String tag, Consumer<Backend> effect) implements Command {}
}
