package io.ashlar.server.api;

import com.google.common.primitives.Ints;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.FrontEnd;
import io.ashlar.server.ServerContext;
import io.ashlar.server.access.Role;
import io.ashlar.server.http.Call;
import io.ashlar.server.http.Need;
import io.ashlar.server.http.Routes;
import io.ashlar.streaming.StreamStatus;
import io.ashlar.streaming.Streams;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs the store's streams in the server, and shows and steers them. */
public final class StreamRoutes implements FrontEnd {
    private static final String STREAM = "/projects/{project}/streams/{model}";

    /** By partition, the replica set that is to have it. With none, all are evened out. */
    public record Moves(@Nullable Map<String, String> partitions) {}

    @Override
    public void install(ServerContext server) {
        Streams streams = Streams.serve(server.jobs());
        server.onClose(streams::close);
        server.metrics().add(new StreamMetrics(streams));
        Routes routes = server.routes();
        routes.get("/projects/{project}/streams", Need.OPERATE, "The project's streams.")
                .lists(
                        StreamStatus.class,
                        call -> streams.list(call.project()).stream()
                                .map(status -> shown(server, call, status))
                                .toList());
        routes.get(
                        STREAM,
                        Need.OPERATE,
                        "A stream's lag, rates, stage sizes and assignments, and what it could not count.")
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.status(call.project(), call.path("model"))));
        routes.post(STREAM + "/pause", Need.OPERATE, "Stops reading from Kafka. Queries go on.")
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.setPaused(call.project(), call.path("model"), true)));
        routes.post(STREAM + "/resume", Need.OPERATE, "Reads on from where the stream was paused.")
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.setPaused(call.project(), call.path("model"), false)));
        routes.post(STREAM + "/cube", Need.OPERATE, "Closes the window now, so that it is cubed.")
                .status(202)
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.closeWindow(call.project(), call.path("model"))));
        routes.post(STREAM + "/rebalance", Need.OPERATE, "Moves partitions between replica sets.")
                .reads(Moves.class)
                .status(202)
                .answers(
                        StreamStatus.class,
                        call -> shown(
                                server,
                                call,
                                streams.rebalance(call.project(), call.path("model"), moves(call.body(Moves.class)))));
    }

    /** An event that was set aside has passed no row filter or column rule, so only the project's administrators see its values. */
    private static StreamStatus shown(ServerContext server, Call call, StreamStatus status) {
        try {
            server.authenticator().require(call.caller(), call.project(), Role.ADMIN);
            return status;
        } catch (AshlarException e) {
            return status.withoutValues();
        }
    }

    private static Map<Integer, String> moves(Moves body) {
        Map<Integer, String> moves = new TreeMap<>();
        Objects.requireNonNullElse(body.partitions(), Map.<String, String>of())
                .forEach((partition, set) ->
                        moves.put(Objects.requireNonNullElse(Ints.tryParse(partition), -1), String.valueOf(set)));
        return moves;
    }
}
