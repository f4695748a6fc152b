package io.ashlar.manager.jobs;

import static io.ashlar.manager.jobs.Yard.PATIENCE;
import static io.ashlar.manager.jobs.Yard.UNHEARD;
import static io.ashlar.manager.jobs.Yard.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Preconditions;
import com.google.common.net.InetAddresses;
import io.ashlar.builder.api.BuildProgress;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.jobs.model.Job;
import io.ashlar.manager.jobs.model.Job.State;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.jobs.model.JobRequest.Kind;
import io.ashlar.manager.jobs.scheduler.DistributedScheduler;
import io.ashlar.manager.jobs.scheduler.ZooKeeperLocks;
import io.ashlar.manager.jobs.scheduler.ZooKeeperNamespace;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.schema.Json;
import io.ashlar.storage.catalog.CheckpointStore;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on the real builder and a real ZooKeeper. Each test has a project of its own in one store. */
@SuppressWarnings("try")
class JobServiceIT {
    @TempDir
    static Path folder;

    private static ZooKeeperServer zooKeeper;
    private static ServerCnxnFactory connections;
    private static JobService jobs;

    @BeforeAll
    static void start() throws Exception {
        Path data = Files.createDirectory(folder.resolve("zookeeper"));
        zooKeeper = new ZooKeeperServer(data.toFile(), data.toFile(), 6000);
        connections =
                ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 20);
        connections.startup(zooKeeper);
        jobs = open("single");
    }

    @AfterAll
    static void stop() {
        jobs.close();
        connections.shutdown();
    }

    @Test
    void aFailedJobResumesAtTheSegmentThatFailed() {
        Yard yard = new Yard(folder, "resume");
        yard.day(1, 1);
        jobs.run(yard.model(""), UNHEARD);

        yard.day(2, 2);
        yard.write("t/3.csv", "day,qty\n2024-01-03,0\n");
        assertThatThrownBy(() -> jobs.run(yard.request(Kind.BUILD), UNHEARD)).hasMessageContaining("by zero");
        Job failed = jobs.get("resume", 2);
        assertThat(failed.state()).isEqualTo(State.FAILED);
        assertThat(failed.steps()).last().extracting(Job.Step::state).isEqualTo(State.FAILED);
        assertThat(yard.rows(jobs)).isEqualTo(3);

        yard.day(3, 2);
        assertThat(jobs.resumeHere("resume", 2, UNHEARD).read()).hasSize(1);
        assertThat(yard.rows(jobs)).isEqualTo(5);
        assertThat(jobs.get("resume", 2).attempts()).isEqualTo(2);
        assertThat(String.join("\n", jobs.log("resume", 2)))
                .containsSubsequence(
                        "Submitted by ann",
                        "Attempt 1",
                        "failed after",
                        "by zero",
                        "Attempt 2",
                        "Committing",
                        "SUCCEEDED");

        // A refresh reads what has not changed, so only the job knows how far it had come.
        assertThatThrownBy(() -> jobs.run(yard.request(Kind.REFRESH), UNHEARD, manager -> {
                    manager.refresh("m", BuildOptions.range(LocalDate.of(2024, 1, 1), LocalDate.of(2024, 1, 3)));
                    throw new IllegalStateException("Cut short");
                }))
                .hasMessage("Cut short");
        assertThat(jobs.resumeHere("resume", 3, UNHEARD).read())
                .containsExactly(yard.segments(jobs).get(2).range());

        jobs.run(yard.request(Kind.MERGE), UNHEARD);
        assertThat(yard.segments(jobs)).extracting(Segment::rows).containsExactly(5L);
    }

    @Test
    void aJobKeepsItsFinishedWorkUntilItSucceedsOrIsCancelled() {
        Yard yard = new Yard(folder, "kept");
        yard.day(1, 1);
        JobRequest request = yard.model("");
        CheckpointStore shelf = jobs.handle().catalog("kept").checkpoints();
        BuildProgress failing = (step, fraction) -> Preconditions.checkState(!step.equals("Committing"), "No commit");
        for (long id : List.of(1L, 2L)) {
            assertThatThrownBy(() -> jobs.run(request, failing)).hasMessage("No commit");
            String name = jobs.jobStore("kept").read().require(id).name();
            assertThat(shelf.find(name)).isPresent();
            if (id == 1) {
                jobs.cancel("kept", id);
            } else {
                jobs.resumeHere("kept", id, UNHEARD);
            }
            assertThat(shelf.find(name)).isEmpty();
        }
        assertThat(String.join("\n", jobs.log("kept", 2))).contains("Keeping 1 of 1 segments");
        assertThat(yard.rows(jobs)).isOne();
    }

    @Test
    void anOverrideIsOneArgumentAndAPauseEndsSpark() {
        String value = "a b'; touch " + folder.resolve("touched") + " #\" $(id) `id` -Dspark.master=x";
        Yard yard = new Yard(folder, "pause");
        yard.day(1, 3);
        JobRequest request = yard.model("\"properties\": %s,"
                .formatted(new String(Json.write(Map.of("spark.app.name", value)), StandardCharsets.UTF_8)));
        List<String> arguments = new ArrayList<>();
        try (JobService node = open("none")) {
            List<ProcessHandle> others = ProcessHandle.current().children().toList();
            assertThatThrownBy(() -> node.run(request, (step, fraction) -> {
                        if (step.equals("Starting Spark") && arguments.isEmpty()) {
                            ProcessHandle builder = ProcessHandle.current()
                                    .children()
                                    .filter(child -> !others.contains(child))
                                    .findFirst()
                                    .orElseThrow();
                            arguments.addAll(arguments(builder));
                            until(() -> jobs.get("pause", 1).step().equals(step));
                            jobs.pause("pause", 1);
                            until(() -> !builder.isAlive());
                        }
                    }))
                    .hasMessage("Job 1 was paused.");
        }
        assertThat(arguments).contains("-Dspark.app.name=" + value).doesNotContain("-Dspark.master=x");
        assertThat(folder.resolve("touched")).doesNotExist();
        assertThat(yard.rows(jobs)).isZero();

        yard.model("");
        try (Scheduler scheduler = Scheduler.start(jobs)) {
            jobs.resume("pause", 1);
            assertThat(jobs.await("pause", 1, PATIENCE).state()).isEqualTo(State.SUCCEEDED);
        }
        assertThat(yard.rows(jobs)).isEqualTo(3);
    }

    @Test
    void aJobThatIsCancelledAtItsLastStepDoesNotCommit() {
        Yard yard = new Yard(folder, "cancel");
        yard.day(1, 3);
        jobs.run(yard.model(""), UNHEARD);
        try (JobService node = open("none")) {
            assertThatThrownBy(() -> node.run(yard.request(Kind.STREAM), UNHEARD, manager -> {
                        jobs.cancel("cancel", 2);
                        return manager.dropSegments("m", null, null);
                    }))
                    .hasMessage("Job 2 was cancelled.");
        }
        assertThat(yard.rows(jobs)).isEqualTo(3);
    }

    @Test
    void aScheduleQueuesOneBuildHoweverManyNodesSeeItAndTimesWereMissed() {
        Yard yard = new Yard(folder, "cron");
        yard.day(1, 1);
        jobs.run(yard.model("\"schedule\": \"30 2 * * *\","), UNHEARD);
        yard.day(2, 2);
        Instant midnight = Instant.parse("2124-01-01T00:00:00Z");
        ScheduleTrigger timetable = new ScheduleTrigger(jobs);
        timetable.queueDue("cron", midnight);
        timetable.queueDue("cron", midnight.plus(Duration.ofHours(2)));
        assertThat(jobs.list("cron")).hasSize(1);

        try (JobService other = open("none");
                Scheduler idle = Scheduler.start(other)) {
            List.of(timetable, new ScheduleTrigger(other)).parallelStream()
                    .forEach(each -> each.queueDue("cron", midnight.plus(Duration.ofDays(3))));
            assertThat(other.await("cron", 2, Duration.ofMillis(200)).state()).isEqualTo(State.PENDING);
        }
        try (Scheduler scheduler = Scheduler.start(jobs)) {
            assertThat(jobs.await("cron", 2, PATIENCE).request().user()).isEqualTo("schedule");
            timetable.queueDue("cron", midnight.plus(Duration.ofDays(3)));
            assertThat(jobs.list("cron")).extracting(Job::state).containsExactly(State.SUCCEEDED, State.SUCCEEDED);
            assertThat(yard.rows(jobs)).isEqualTo(3);

            new CubeManager(jobs.handle().store().location(), "cron", null, UNHEARD)
                    .rollback(jobs.list("cron").get(0).request().model());
            timetable.queueDue("cron", midnight.plus(Duration.ofDays(9)));
            assertThat(jobs.list("cron")).hasSize(2);
            assertThat(yard.rows(jobs)).isEqualTo(1);

            jobs.run(yard.model("\"schedule\": \"* * * * * *\","), UNHEARD);
            yard.day(3, 4);
            until(() -> yard.rows(jobs) == 7);
            jobs.run(yard.model(""), UNHEARD);
            until(() -> jobs.list("cron").stream().noneMatch(job -> job.state().isActive()));
        }
    }

    @Test
    void aFailureThatMayPassIsTriedAgainAndABadSourceIsNot() throws IOException {
        Yard yard = new Yard(folder, "retry");
        yard.day(1, 1);
        JobRequest request =
                yard.model("\"properties\": {\"ashlar.jobs.retries\": 1000, \"ashlar.jobs.backoff\": \"10ms\"},");
        // A file where the model's folder of parts belongs makes each write fail.
        Path space = folder.resolve("store/parts").resolve(ChecksummedBlobs.space("retry", "m"));
        Files.createDirectories(space.getParent());
        Files.createFile(space);
        try (Scheduler scheduler = Scheduler.start(jobs)) {
            long id = jobs.submit(request).id();
            until(() -> jobs.log("retry", id).stream().anyMatch(line -> line.contains("will be tried again")));
            Files.delete(space);
            assertThat(jobs.await("retry", id, PATIENCE).state()).isEqualTo(State.SUCCEEDED);

            yard.write("t/1.csv", "day,qty\n2024-01-01,many\n");
            Job bad = jobs.await("retry", jobs.submit(yard.request(Kind.BUILD)).id(), PATIENCE);
            assertThat(bad.state()).isEqualTo(State.FAILED);
            assertThat(bad.attempts()).isEqualTo(1);
        }
    }

    @Test
    void aNodeThatLostItsLockCannotCommitEvenIfItHadJustMadeSureOfIt() {
        Yard yard = new Yard(folder, "fence");
        yard.day(1, 1);
        jobs.run(yard.model(""), UNHEARD);
        yard.day(1, 2);
        long version = jobs.handle().catalog("fence").current().version();
        JobService first = open("distributed");
        Stalling stalling =
                new Stalling(new ZooKeeperLocks(servers(), ZooKeeperNamespace.of(first), Duration.ofMinutes(2)));
        try (first;
                Scheduler stalled = new JobDispatcher(first, stalling)) {
            long id = jobs.submit(yard.request(Kind.BUILD)).id();
            until(() -> !stalling.answers.isEmpty());
            yard.day(1, 5);
            List<Long> sessions = List.copyOf(
                    zooKeeper.getZKDatabase().getDataTree().getEphemerals().keySet());
            try (JobLocks third = new ZooKeeperLocks(servers(), ZooKeeperNamespace.of(jobs), Duration.ofMinutes(2))) {
                assertThat(third.tryLock("fence", "M")).isEmpty();
            }
            try (Scheduler second = new DistributedScheduler().start(jobs)) {
                sessions.forEach(zooKeeper::expire);
                until(() -> jobs.get("fence", id).attempts() == 2);
                stalling.woken.complete(null);
                assertThat(jobs.await("fence", id, PATIENCE).state()).isEqualTo(State.SUCCEEDED);
            } finally {
                stalling.woken.complete(null);
            }
            assertThat(jobs.log("fence", id)).anyMatch(line -> line.contains("ended or lost touch"));
        }
        assertThat(stalling.answers).containsExactly(true);
        // Two fences and the second node's build: the first node's swap was tried, and failed.
        assertThat(jobs.handle().catalog("fence").current().version()).isEqualTo(version + 3);
        assertThat(yard.rows(jobs)).isEqualTo(5);
    }

    /** Real locks, on a node that stands still between the last check of its lock and its commit. It takes only one. */
    private static final class Stalling implements JobLocks {
        final List<Boolean> answers = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> woken = new CompletableFuture<>();
        private final JobLocks real;

        Stalling(JobLocks real) {
            this.real = real;
        }

        @Override
        public Optional<Lock> tryLock(String project, String model) {
            return !answers.isEmpty()
                    ? Optional.empty()
                    : real.tryLock(project, model).map(lock -> new Lock() {
                        @Override
                        public boolean isLost() {
                            return woken.isDone() && lock.isLost();
                        }

                        @Override
                        public boolean isConfirmed() {
                            boolean held = lock.isConfirmed();
                            answers.add(held);
                            woken.join();
                            return held;
                        }

                        @Override
                        public void close() {
                            lock.close();
                        }
                    });
        }

        @Override
        public void close() {
            real.close();
        }
    }

    private static JobService open(String scheduler) {
        return Yard.open(
                folder.resolve("store"),
                Map.of(
                        "ashlar.scheduler",
                        scheduler,
                        "ashlar.scheduler.zookeeper",
                        servers(),
                        "ashlar.builder.heap",
                        "1g"),
                Map.of());
    }

    private static String servers() {
        return "127.0.0.1:" + connections.getLocalPort();
    }

    /** Java gives none for a long command on Linux. */
    private static List<String> arguments(ProcessHandle process) {
        Path file = Path.of("/proc", String.valueOf(process.pid()), "cmdline");
        try {
            return List.of(
                    Files.exists(file)
                            ? Files.readString(file).split("\0", -1)
                            : process.info().arguments().orElseThrow());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
