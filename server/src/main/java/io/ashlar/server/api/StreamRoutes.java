package io.ashlar.server.api;

import com.google.common.primitives.Ints;
import io.ashlar.manager.access.Role;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.FrontEnd;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.streaming.StreamService;
import io.ashlar.streaming.StreamStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs the store's streams in the server, and shows and controls them. */
public final class StreamRoutes implements FrontEnd {
    private static final String STREAM = "/projects/{project}/streams/{model}";

    /** By partition, the replica set that is to have it. With none, all are evened out. */
    public record Moves(@Nullable Map<String, String> partitions) {}

    /** By partition, the offset to read on from, for those that wait for one after a truncation. */
    public record Resumption(@Nullable Map<String, Long> offsets) {}

    /** The texts of the alerts to remove. With none, all are. */
    public record Acknowledgement(List<String> alerts) {}

    @Override
    public void install(ServerContext server) {
        StreamService streams = StreamService.serve(server.jobs());
        server.onClose(streams::close);
        server.metrics().add(new StreamMetrics(streams));
        Routes routes = server.routes();
        routes.get("/projects/{project}/streams", RequiredAccess.OPERATE, "The project's streams.")
                .lists(
                        StreamStatus.class,
                        call -> streams.list(call.project()).stream()
                                .map(status -> shown(server, call, status))
                                .toList());
        routes.get(
                        STREAM,
                        RequiredAccess.OPERATE,
                        "A stream's lag, rates, stage sizes and assignments, and what it could not count.")
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.status(call.project(), call.path("model"))));
        routes.post(STREAM + "/pause", RequiredAccess.OPERATE, "Stops reading from Kafka. Queries go on.")
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.setPaused(call.project(), call.path("model"), true)));
        routes.post(
                        STREAM + "/resume",
                        RequiredAccess.OPERATE,
                        "Reads on from where the stream was paused, or after a truncation, from the offsets given.")
                .reads(Resumption.class)
                .answers(StreamStatus.class, call -> shown(server, call, resume(streams, call)));
        routes.post(STREAM + "/acknowledge", RequiredAccess.OPERATE, "Removes alerts from the stream's problems.")
                .reads(Acknowledgement.class)
                .answers(StreamStatus.class, call -> shown(server, call, acknowledge(streams, call)));
        routes.post(STREAM + "/cube", RequiredAccess.OPERATE, "Closes the window now, so that it is cubed.")
                .status(202)
                .answers(
                        StreamStatus.class,
                        call -> shown(server, call, streams.closeWindow(call.project(), call.path("model"))));
        routes.post(STREAM + "/rebalance", RequiredAccess.OPERATE, "Moves partitions between replica sets.")
                .reads(Moves.class)
                .status(202)
                .answers(
                        StreamStatus.class,
                        call -> shown(
                                server,
                                call,
                                streams.rebalance(
                                        call.project(),
                                        call.path("model"),
                                        byPartition(call.body(Moves.class).partitions()))));
    }

    /** A rejected event has passed no row filter or column rule, so only the project's administrators see its values. */
    private static StreamStatus shown(ServerContext server, ApiCall call, StreamStatus status) {
        try {
            server.authenticator().require(call.caller(), call.project(), Role.ADMIN);
            return status;
        } catch (AshlarException e) {
            return status.withoutValues();
        }
    }

    private static StreamStatus resume(StreamService streams, ApiCall call) throws IOException {
        Map<Integer, Long> offsets = byPartition(call.body(Resumption.class).offsets());
        if (!offsets.isEmpty()) {
            call.note("at the offsets " + offsets);
            streams.resumeAt(call.project(), call.path("model"), offsets);
        }
        return streams.setPaused(call.project(), call.path("model"), false);
    }

    private static StreamStatus acknowledge(StreamService streams, ApiCall call) throws IOException {
        List<String> named = call.body(Acknowledgement.class).alerts();
        call.note(String.join(
                " ",
                streams.acknowledge(
                        call.project(), call.path("model"), alert -> named.isEmpty() || named.contains(alert))));
        return streams.status(call.project(), call.path("model"));
    }

    private static <T> Map<Integer, T> byPartition(@Nullable Map<String, T> given) {
        Map<Integer, T> values = new TreeMap<>();
        Objects.requireNonNullElse(given, Map.<String, T>of()).forEach((key, value) -> {
            Integer partition = Ints.tryParse(key);
            if (partition == null || value == null) {
                throw new AshlarException(
                        AshlarException.Code.BAD_ARGUMENT,
                        "'%s' must be the number of a partition, and have a value.".formatted(key));
            }
            values.put(partition, value);
        });
        return values;
    }
}
