package io.ashlar.tck.stream;

import com.google.common.collect.Maps;
import io.ashlar.tck.cluster.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real Kafka broker in a process of its own, which ends with this one. It needs a checkout whose jars are built. */
public final class SandboxKafka implements AutoCloseable {
    private final Path folder;
    private final List<String> command;
    private Process process;
    private final String address;

    /** {@code settings} are the broker's own, as {@code key=value}. */
    public SandboxKafka(Path folder, List<String> jvmOptions, String... settings) throws IOException {

        this.folder = folder;
        command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx512m"));
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-cp",
                ServiceProcess.classPath("sandbox/kafka"),
                "io.ashlar.sandbox.KafkaSandbox",
                "--port",
                "0",
                "--dir",
                folder.toString()));
        command.addAll(List.of(settings));
        process = launch();
        address = awaitReady();
    }

    /** Starts it again at the same address, after {@link #close} has killed it. */
    public void restart() throws IOException {
        command.set(command.indexOf("--port") + 1, address.substring(address.indexOf(':') + 1));
        process = launch();
        awaitReady();
    }

    private Process launch() throws IOException {
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private String awaitReady() throws IOException {
        return process.inputReader()
                .lines()
                .filter(line -> line.startsWith("ready "))
                .findFirst()
                .orElseThrow(() -> new IOException("Kafka did not start. See " + folder.resolve("kafka.log")))
                .substring("ready ".length());
    }

    public String address() {
        return address;
    }

    public Admin admin() {
        return Admin.create(Map.<String, Object>of("bootstrap.servers", address));
    }

    /** Returns once its partitions take events. */
    public void createTopic(String name, int partitions) throws ExecutionException, InterruptedException {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all()
                    .get();
            // The controller answers before the broker has heard of the topic.
            while (!admin.listTopics().names().get().contains(name)) {
                Thread.sleep(10);
            }
            admin.listOffsets(Maps.toMap(
                            IntStream.range(0, partitions)
                                    .mapToObj(partition -> new TopicPartition(name, partition))
                                    .toList(),
                            unused -> OffsetSpec.latest()))
                    .all()
                    .get();
        }
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", address);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
