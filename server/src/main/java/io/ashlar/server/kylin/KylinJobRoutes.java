package io.ashlar.server.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.ashlar.manager.access.Role;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.model.Job;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Cube;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.frontend.ApiCall;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.models.ModelService;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and their jobs. A job's uuid is its number and its project, as in {@code 12-sales}. */
record KylinJobRoutes(ServerContext server) {
    private static final Pattern UUID = Pattern.compile("(\\d{1,18})-(.+)");
    /** The job that {@code build2} returns: a stream's events are queryable as they arrive, so there is nothing to wait for. */
    private static final long NO_WORK = 0;
    /** Kylin's way to say "to the end" is any time from here on. */
    private static final long END_OF_TIME = 253_402_214_400_000L;

    /** By Kylin's {@code timeFilter}. The next code is for all time. */
    private static final List<Period> TIME_FILTERS =
            List.of(Period.ofDays(1), Period.ofWeeks(1), Period.ofMonths(1), Period.ofYears(1));

    private record Id(String project, long number) {}

    private enum Status {
        PENDING(1),
        RUNNING(2),
        FINISHED(4),
        ERROR(8),
        DISCARDED(16),
        STOPPED(32);

        private final int code;

        Status(int code) {
            this.code = code;
        }

        /** Kylin's NEW, which is 0, finds the same jobs as PENDING. */
        static Status ofCode(String code) {
            return Stream.of(values())
                    .filter(status ->
                            code.equals(String.valueOf(status.code)) || (status == PENDING && code.equals("0")))
                    .findFirst()
                    .orElseThrow(() -> RequestErrors.bad("'status' is 0, 1, 2, 4, 8, 16 or 32."));
        }

        static Status of(Job.State state) {
            return switch (state) {
                case PENDING -> PENDING;
                case RUNNING -> RUNNING;
                case SUCCEEDED -> FINISHED;
                case FAILED -> ERROR;
                case CANCELLED -> DISCARDED;
                case PAUSED -> STOPPED;
            };
        }
    }

    void add(Routes routes) {
        JobService jobs = server.jobs();
        for (String verb : List.of("build", "rebuild")) {
            routes.put("/cubes/{cube}/" + verb, RequiredAccess.LOGIN, "Builds, refreshes or merges a range.")
                    .reads(ObjectNode.class)
                    .answers(JsonNode.class, this::build);
            routes.put("/cubes/{cube}/" + verb + "2", RequiredAccess.LOGIN, "Confirms that a cube follows its stream.")
                    .reads(ObjectNode.class)
                    .answers(JsonNode.class, this::follow);
        }
        routes.get("/jobs", RequiredAccess.LOGIN, "The jobs.")
                .parameter("projectName", "")
                .parameter("cubeName", "")
                .parameter("status", "")
                .parameter("timeFilter", "")
                .parameter("jobSearchMode", "")
                .parameter("limit", "")
                .parameter("offset", "")
                .lists(JsonNode.class, this::list);
        routes.get("/jobs/{id}", RequiredAccess.LOGIN, "A job.").answers(JsonNode.class, call -> {
            Id id = id(call);
            return id.number == NO_WORK ? noWork(id.project) : json(jobs.get(id.project, id.number));
        });
        routes.put("/jobs/{id}/pause", RequiredAccess.LOGIN, "Pauses a job.")
                .answers(JsonNode.class, call -> act(call, jobs::pause));
        routes.put("/jobs/{id}/resume", RequiredAccess.LOGIN, "Resumes a job.")
                .answers(JsonNode.class, call -> act(call, jobs::resume));
        routes.put("/jobs/{id}/cancel", RequiredAccess.LOGIN, "Cancels a job.")
                .answers(JsonNode.class, call -> act(call, jobs::cancel));
        routes.delete(
                        "/jobs/{id}/drop",
                        RequiredAccess.LOGIN,
                        "Returns a job. Old ones leave the history by themselves.")
                .answers(JsonNode.class, call -> act(call, jobs::get));
    }

    private JsonNode build(ApiCall call) throws IOException {
        KylinCallContext.Found found = new KylinCallContext(server, call).cube(Role.OPERATE);
        JsonNode request = call.body(ObjectNode.class);
        String type = KylinViews.upper(request.path("buildType").asText("BUILD"));
        JobRequest.Kind kind = switch (type) {
            case "BUILD" -> JobRequest.Kind.BUILD;
            // A refresh drops unsealed rows that the source has lost, the siblings' too. A build stops before that.
            case "REFRESH" -> found.siblings().isEmpty() ? JobRequest.Kind.REFRESH : JobRequest.Kind.BUILD;
            case "MERGE" -> JobRequest.Kind.MERGE;
            default -> throw RequestErrors.bad("'buildType' is BUILD, REFRESH or MERGE.");
        };
        boolean partitioned = ModelService.latest(found.model()).star().partitioning() != null;
        LocalDateTime from = partitioned ? time(request, "startTime") : null;
        LocalDateTime to = partitioned ? time(request, "endTime") : null;
        if (type.equals("BUILD") && from == null && to != null) {
            from = continuation(found.model(), to);
        }
        String project = found.project().name();
        Job job = server.jobs()
                .submit(new JobRequest(
                        project,
                        found.model().name(),
                        kind,
                        from,
                        to,
                        call.caller().name()));
        // In Kylin a purged cube answers again once it is built.
        if (found.model().segments().isEmpty()
                && !found.project().isEnabled(found.model().name(), found.cube().name())) {
            server.modelService()
                    .manager(project)
                    .setEnabled(found.model().name(), found.cube().name(), true);
        }
        return json(job).put("related_cube", found.cube().name());
    }

    /** The last segment's end. Where a sibling's build has already gone that far, the start of the segment that it made. */
    private static @Nullable LocalDateTime continuation(ModelState model, LocalDateTime to) {
        return KylinViews.segments(model).stream()
                .flatMap(segment -> Stream.concat(
                        Stream.ofNullable(segment.range().from()),
                        Stream.ofNullable(segment.range().to())))
                .filter(to::isAfter)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private static @Nullable LocalDateTime time(JsonNode request, String key) {
        JsonNode given = request.path(key);
        if (!given.asText("0").matches("-?\\d{1,19}(\\.0)?")) {
            throw RequestErrors.bad("'" + key + "' is a time in milliseconds.");
        }
        long millis = given.asLong();
        return millis == 0 || millis >= END_OF_TIME ? null : Values.timestamp(millis);
    }

    private JsonNode follow(ApiCall call) throws IOException {
        KylinCallContext.Found found = new KylinCallContext(server, call).cube(Role.OPERATE);
        if (ModelService.latest(found.model()).star().settings().stream() == null) {
            throw RequestErrors.bad("The cube '" + found.cube().name() + "' has no stream. Use build.");
        }
        if (!call.body(ObjectNode.class).path("buildType").asText("BUILD").equalsIgnoreCase("BUILD")) {
            throw RequestErrors.bad(
                    "A range of offsets cannot be merged or refreshed. Use build, with a range of times.");
        }
        return noWork(found.project().name());
    }

    private List<JsonNode> list(ApiCall call) {
        KylinCallContext context = new KylinCallContext(server, call);
        String cube = KylinViews.upper(call.parameter("cubeName").orElse(""));
        List<Status> states = call.parameters("status").stream()
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .map(Status::ofCode)
                .toList();
        int time = call.number("timeFilter", TIME_FILTERS.size(), TIME_FILTERS.size());
        Instant since = time == TIME_FILTERS.size()
                ? Instant.MIN
                : ZonedDateTime.now(ZoneOffset.UTC)
                        .minus(TIME_FILTERS.get(time))
                        .toInstant();
        boolean cubing = switch (call.parameter("jobSearchMode").orElse("ALL")) {
            case "ALL", "CUBING_ONLY" -> true;
            // Kylin's checkpoint jobs switch a cube to its optimized segments. Here that is part of each job.
            case "CHECKPOINT_ONLY" -> false;
            default -> throw RequestErrors.bad("'jobSearchMode' is ALL, CUBING_ONLY or CHECKPOINT_ONLY.");
        };
        return context.page(context.listed(Role.OPERATE).stream()
                .flatMap(project -> server.jobs().list(project.name()).stream())
                .filter(job ->
                        cubing && (job.state().isActive() || lastChange(job).isAfter(since)))
                .filter(job -> states.isEmpty() || states.contains(Status.of(job.state())))
                .filter(job -> cube.isEmpty()
                        || cubes(job).anyMatch(name -> KylinViews.upper(name).contains(cube)))
                .sorted(Comparator.comparing(KylinJobRoutes::lastChange).reversed())
                .map(this::json));
    }

    private static Instant lastChange(Job job) {
        return Objects.requireNonNullElse(job.finished(), Objects.requireNonNullElse(job.started(), job.submitted()));
    }

    private JsonNode act(ApiCall call, BiFunction<String, Long, Job> action) {
        Id id = id(call);
        return json(action.apply(id.project, id.number));
    }

    private Id id(ApiCall call) {
        Matcher uuid = UUID.matcher(call.path("id"));
        if (!uuid.matches()) {
            throw RequestErrors.notFound("job", call.path("id"));
        }
        return new Id(
                new KylinCallContext(server, call)
                        .whole(uuid.group(2), Role.OPERATE)
                        .name(),
                Long.parseLong(uuid.group(1)));
    }

    private Stream<String> cubes(Job job) {
        return server
                .store()
                .catalog(job.request().project())
                .current()
                .model(job.request().model())
                .stream()
                .flatMap(model -> ModelService.latest(model).star().cubes().stream())
                .map(Cube::name);
    }

    private ObjectNode json(Job job) {
        JobRequest request = job.request();
        ObjectNode json = head(new Id(request.project(), job.id()), Status.of(job.state()))
                .put("name", request.kind() + " " + request.model())
                .put("type", "BUILD")
                .put("related_cube", cubes(job).findFirst().orElse(request.model()))
                .put("related_segment", KylinViews.name(new PartitionRange(request.from(), request.to(), true, false)))
                .put("submitter", request.user())
                .put("last_modified", millis(lastChange(job)))
                .put("duration", job.took().toSeconds())
                .put("exec_start_time", millis(job.started()))
                .put("exec_end_time", millis(job.finished()))
                .put("message", job.message());
        ArrayNode steps = json.putArray("steps");
        for (Job.Step step : job.steps()) {
            int index = steps.size();
            steps.addObject()
                    .put("id", job.id() + "-" + index)
                    .put("name", step.name())
                    .put("sequence_id", index)
                    .put("step_status", Status.of(step.state()).name())
                    .putObject("info");
        }
        return json;
    }

    private static JsonNode noWork(String project) {
        return head(new Id(project, NO_WORK), Status.FINISHED)
                .put("name", "Nothing to build: events are queryable as they arrive.");
    }

    private static ObjectNode head(Id id, Status status) {
        return KylinViews.object()
                .put("uuid", id.number + "-" + id.project)
                .put("projectName", id.project)
                .put("job_status", status.name())
                .put("progress", status == Status.FINISHED ? 100 : 0);
    }

    private static long millis(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli();
    }
}
