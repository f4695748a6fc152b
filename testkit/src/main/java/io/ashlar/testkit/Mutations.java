package io.ashlar.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterators;
import com.google.common.graph.Traverser;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs seeded rounds of a reader on spoilt input. A round may succeed or fail with a message for the user, and may take only
 * so much memory. {@code -Dashlar.mutations=N} makes N times as many rounds, and {@code -Dashlar.seed} other ones.
 */
public final class Mutations {
    private static final int TIMES = Integer.getInteger("ashlar.mutations", 1);
    private static final long SEED = Long.getLong("ashlar.seed", 1);
    private static final int MOST_REPORTED = 12;

    /** All that a round allocates, the loading of classes included, on an input of some kilobytes. */
    private static final long MOST_BYTES = 256 << 20;

    private static final int[] EDGES = {
        0, 1, -1, 2, 63, 64, 65, 255, 4096, 4097, 1 << 16, 1 << 27, Integer.MAX_VALUE, Integer.MIN_VALUE
    };
    private static final List<String> JSON_VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1.5",
            "2147483647",
            "99999999999999999999",
            "1e999999999",
            "\"\"",
            "\" \"",
            "\"-\"",
            "\".\"",
            "\"a.b.c.d\"",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "\"${\"",
            "\"0 days\"",
            "\"999999999999 years\"",
            "\"9e99x\"",
            "[]",
            "{}",
            "[null]",
            "[[]]",
            "[{}]",
            "{\"\": null}");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Mutations() {}

    /** Both outcomes must occur, or the rounds would prove little. */
    public static void run(int rounds, Consumer<Random> round) {
        Map<String, String> faults = new LinkedHashMap<>();
        int read = 0;
        int refused = 0;
        for (int i = 0; i < rounds * TIMES && faults.size() < MOST_REPORTED; i++) {
            String which = "Seed %s, round %s: ".formatted(SEED, i);
            long before = THREADS.getCurrentThreadAllocatedBytes();
            try {
                round.accept(new Random(
                        Hashing.murmur3_128().hashLong(SEED << Integer.SIZE | i).asLong()));
                read++;
            } catch (RuntimeException | AssertionError | VirtualMachineError e) {
                if (e instanceof AshlarException) {
                    refused++;
                } else {
                    String place = Stream.of(e.getStackTrace())
                            .map(String::valueOf)
                            .filter(frame -> frame.startsWith("io.ashlar"))
                            .limit(3)
                            .collect(Collectors.joining(" < "));
                    faults.putIfAbsent(
                            e instanceof AssertionError ? which : place,
                            which + Ascii.truncate(e.toString(), 400, "...") + " at " + place);
                }
            }
            long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
            if (bytes > MOST_BYTES) {
                faults.putIfAbsent("memory", which + bytes + " bytes were allocated");
            }
        }
        assertThat(String.join("\n", faults.values())).isEmpty();
        assertThat(List.of(read, refused)).as("rounds read and refused").doesNotContain(0);
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** With a few bits, bytes or numbers changed, or a stretch cut out or repeated. */
    public static byte[] bytes(Random random, byte[] intact) {
        byte[] bytes = intact.clone();
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length >= Integer.BYTES; edits--) {
            // Headers decide the most, so they are hit the most.
            int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 96));
            int edge = EDGES[random.nextInt(EDGES.length)];
            switch (random.nextInt(8)) {
                case 0, 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
                case 2 -> bytes[at] = (byte) random.nextInt(256);
                case 3 -> bytes[at] = (byte) random.nextInt(32);
                case 4, 5 ->
                    ByteBuffer.wrap(bytes)
                            .order(random.nextInt(4) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                            .putInt(Math.min(at, bytes.length - Integer.BYTES), edge);
                case 6 -> {
                    byte[] longVarint = {-2, -1, -1, -1, 3};
                    System.arraycopy(longVarint, 0, bytes, at, Math.min(longVarint.length, bytes.length - at));
                }
                default ->
                    bytes = Bytes.concat(
                            Arrays.copyOf(bytes, at),
                            Arrays.copyOfRange(bytes, random.nextInt(bytes.length + 1), bytes.length));
            }
        }
        return bytes;
    }

    /** Still JSON, with one value removed, or replaced by an odd one or by another of its own. */
    public static String json(Random random, String intact) {
        try {
            JsonNode root = JSON.readTree(intact);
            List<JsonNode> all = new ArrayList<>();
            Traverser.<JsonNode>forTree(node -> node).breadthFirst(root).forEach(all::add);
            JsonNode parent =
                    pick(random, all.stream().filter(node -> !node.isEmpty()).toList());
            JsonNode other = random.nextInt(3) == 0
                    ? pick(random, all).deepCopy()
                    : JsonNodeFactory.instance.rawValueNode(new RawValue(pick(random, JSON_VALUES)));
            int at = random.nextInt(parent.size());
            boolean removes = random.nextInt(6) == 0;
            if (parent instanceof ArrayNode array) {
                array.remove(at);
                if (!removes) {
                    array.insert(at, other);
                }
            } else if (parent instanceof ObjectNode object) {
                String key = Iterators.get(object.fieldNames(), at);
                object.set(key, other);
                if (removes) {
                    object.remove(key);
                }
            }
            return JSON.writeValueAsString(root);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
