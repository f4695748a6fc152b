package io.ashlar.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.planner.postgres.types.PgType;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The protocol byte by byte, on a server with no models. */
class ProtocolTest {
    private static final String PASSWORD = "a plain password";
    private static final PostgresFrontEnd POSTGRES = new PostgresFrontEnd(0);
    private static final byte[] START = untyped(3 << 16, "user", "token", "database", "default", "");
    private static final byte[] LOGIN = Bytes.concat(START, message('p', PASSWORD));
    private static final byte[] SYNC = message('S');
    private static final short NONE = 0;
    private static final short ONE = 1;

    @TempDir
    static Path folder;

    private static AshlarServer server;

    @BeforeAll
    static void start() {
        server = start("usual", "{\"requestBytes\": 100000, \"queryMemoryBytes\": 1000000}", POSTGRES);
        server.context().accounts().users().create("token", PASSWORD);
        server.context().accounts().grants().put("default", Holder.USER, "token", Grant.of(Role.QUERY));
    }

    private static AshlarServer start(String name, String limits, PostgresFrontEnd postgres) {
        Path own = folder.resolve(name);
        return AshlarServer.start(
                ServerOptions.local(own.resolve("store").toString(), own, "admin-password")
                        .with(ServerSettings.parse("{\"limits\": " + limits + "}")),
                postgres);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aPortalGivesItsRowsInParts() throws IOException {
        assertThat(exchange(
                        message(
                                'P',
                                "",
                                "SELECT x FROM (VALUES 1, 2, 3, 4) t(x) WHERE x > $1 AND $1 > 0 ORDER BY x",
                                NONE),
                        message('D', 'S', ""),
                        message('B', "", "", NONE, ONE, 1, '1', NONE),
                        message('E', "", 2),
                        message('E', "", 2),
                        SYNC,
                        message('E', "", 0),
                        SYNC))
                .isEqualTo("1 t T 2 D:2 D:3 s D:4 C:SELECT 1 Z:I E:34000 Z:I");
    }

    @Test
    void aParameterOfNoTypeKeepsItsOffsetWhenCastToTimestamptz() throws IOException {
        byte[] moment = "2024-01-01 00:00:00+02".getBytes(UTF_8);
        assertThat(exchange(
                        message('P', "", "SELECT $1::timestamptz", NONE),
                        message('B', "", "", NONE, ONE, moment.length, moment, NONE),
                        message('E', "", 0),
                        SYNC))
                .isEqualTo("1 2 D:2023-12-31 22:00:00 C:SELECT 1 Z:I");
    }

    @Test
    void allConnectionsShareOneLimitOnTheirStatements() throws IOException {
        String large = "SELECT 1" + " ".repeat(90_000);
        byte[] two = Bytes.concat(message('P', "a", large, NONE), message('P', "b", large, NONE), SYNC);
        try (Socket holder = connect(POSTGRES)) {
            holder.getOutputStream().write(Bytes.concat(LOGIN, two));
            DataInputStream in = new DataInputStream(holder.getInputStream());
            for (int ready = 0; ready < 2; in.skipNBytes(in.readInt() - Integer.BYTES)) {
                ready += in.readByte() == 'Z' ? 1 : 0;
            }
            assertThat(exchange(two, message('P', "c", "SELECT 1", NONE), SYNC)).isEqualTo("E:53200 Z:I 1 Z:I");
            assertThat(replies(holder, message('X'))).isEmpty();
        }
        assertThat(exchange(two)).isEqualTo("1 1 Z:I");
    }

    @Test
    void aLongListInASetIsRefusedAsItIsRead() throws IOException {
        assertThat(exchange(message('P', "", "SET search_path = a" + ",a".repeat(2000), NONE), SYNC))
                .isEqualTo("E:22023 Z:I");
    }

    @Test
    void afterAnErrorMessagesAreDroppedUntilASync() throws IOException {
        assertThat(exchange(message('P', "", "DROP TABLE t", NONE), message('Q', "SELECT 1"), SYNC, message('Q', " ;")))
                .isEqualTo("E:25006 Z:I I Z:I");
    }

    @Test
    void aRollbackTakesBackASet() throws IOException {
        assertThat(exchange(
                        message('Q', "BEGIN; SET statement_timeout = '5s'; SAVEPOINT a; SET statement_timeout TO 7"),
                        message('Q', "ROLLBACK TO a; SHOW statement_timeout; ROLLBACK; SHOW statement_timeout"),
                        message('Q', "SET TIME ZONE 'Asia/Tokyo'; SHOW timezone; SET client_encoding = 'LATIN1'")))
                .isEqualTo("C:BEGIN C:SET C:SAVEPOINT C:SET Z:T C:ROLLBACK T D:5s C:SHOW C:ROLLBACK T D:0 C:SHOW Z:I"
                        + " N C:SET T D:UTC C:SHOW E:0A000 Z:I");
    }

    @Test
    void aBrokenMessageClosesItsConnectionAlone() throws IOException {
        try (Socket other = connect(POSTGRES)) {
            other.getOutputStream().write(LOGIN);

            assertThat(exchange(new byte[] {'Q', 0, 2, 0, 0})).isEqualTo("E:54000");
            assertThat(exchange(new byte[] {'Q', 0, 0, 0, 3})).isEqualTo("E:08P01");
            assertThat(exchange(message('Q', 'a'))).isEqualTo("E:08P01");
            assertThat(exchange(message('?'))).isEqualTo("E:08P01");

            assertThat(replies(other, message('Q', "SELECT 7"))).endsWith("D:7", "C:SELECT 1", "Z:I");
        }
    }

    @Test
    void aStalledLoginIsClosed() throws IOException {
        PostgresFrontEnd hasty = new PostgresFrontEnd(0);
        AshlarServer own = start("hasty", "{\"idleSeconds\": 1}", hasty);
        try (own;
                Socket stalled = connect(hasty)) {
            assertThat(stalled.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void noMutationIsAnInternalError() throws IOException {
        Random random = new Random(9);
        byte[] numeric = PgBinaryValues.write(new BigDecimal("-12.5"), SqlType.decimal(3, 1));
        List<byte[]> seeds = List.of(
                message('P', "s", "SELECT $1, $2", (short) 2, PgType.NUMERIC.oid, PgType.DATE.oid),
                message('D', 'S', "s"),
                message('B', "p", "s", ONE, ONE, (short) 2, numeric.length, numeric, 4, 7, ONE, ONE),
                message('D', 'P', "p"),
                message('E', "p", 1),
                message('C', 'P', "p"),
                SYNC,
                message('Q', "BEGIN; SET LOCAL search_path = a, 'b'; DECLARE c CURSOR FOR VALUES 1; FETCH 2 IN c"));
        assertThat(exchange(seeds.toArray(byte[][]::new))).doesNotContain("E:");

        for (int round = 0; round < 1500; round++) {
            List<byte[]> messages = new ArrayList<>(seeds);
            int victim = random.nextInt(messages.size());
            messages.set(victim, mutate(messages.get(victim), random));
            // What comes before the password is mutated alone, since wrong guesses would lock the user out.
            byte[] sent = round % 5 == 0
                    ? mutate(START, random)
                    : Bytes.concat(LOGIN, Bytes.concat(messages.toArray(byte[][]::new)));
            try (Socket socket = connect(POSTGRES)) {
                assertThat(replies(socket, sent, true))
                        .as(Arrays.toString(sent))
                        .doesNotContain("E:XX000");
            }
        }

        assertThat(exchange(message('Q', "SELECT 7"))).isEqualTo("T D:7 C:SELECT 1 Z:I");
        assertThat(server.context().queries().running("default")).isEmpty();
    }

    @Test
    void aNumericSurvivesItsBinaryForm() {
        Random random = new Random(9);
        for (int round = 0; round < 2000; round++) {
            BigDecimal value = new BigDecimal(new BigInteger(random.nextInt(100), random), random.nextInt(20))
                    .multiply(BigDecimal.valueOf(random.nextBoolean() ? -10_000 : 1));
            byte[] bytes = PgBinaryValues.write(value, SqlType.decimal(38, value.scale()));

            assertThat(PgBinaryValues.read(bytes, PgType.NUMERIC.oid).value()).isEqualTo(value);
        }
    }

    private static byte[] mutate(byte[] original, Random random) {
        byte[] bytes =
                Arrays.copyOf(original, Math.max(1, original.length + random.nextInt(9) / 8 * random.nextInt(-3, 4)));
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            bytes[random.nextInt(bytes.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
        }
        return bytes;
    }

    /** The replies that follow the login. */
    private static String exchange(byte[]... messages) throws IOException {
        try (Socket socket = connect(POSTGRES)) {
            List<String> replies = replies(socket, Bytes.concat(LOGIN, Bytes.concat(messages)));
            assertThat(replies).contains("Z:I");
            return String.join(" ", replies.subList(replies.indexOf("Z:I") + 1, replies.size()));
        }
    }

    private static Socket connect(PostgresFrontEnd postgres) throws IOException {
        Socket socket = new Socket(postgres.uri().getHost(), postgres.uri().getPort());
        socket.setSoTimeout(120_000);
        return socket;
    }

    /** Ends with Terminate, since closing the sending half cancels a query that is slow to start. */
    private static List<String> replies(Socket socket, byte[] sent) throws IOException {
        return replies(socket, Bytes.concat(sent, message('X')), false);
    }

    /** Sends the last bytes, and gives each reply's type with what matters of it. */
    private static List<String> replies(Socket socket, byte[] sent, boolean closes) throws IOException {
        List<String> replies = new ArrayList<>();
        try {
            socket.getOutputStream().write(sent);
            if (closes) {
                socket.shutdownOutput();
            }
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (true) {
                char type = (char) in.readUnsignedByte();
                String body = new String(in.readNBytes(in.readInt() - Integer.BYTES), UTF_8);
                replies.add(type
                        + switch (type) {
                            case 'C', 'Z' -> ":" + body.trim();
                            case 'D' -> ":" + body.substring(6);
                            case 'E' ->
                                ":" + body.substring(body.indexOf("\0C") + 2).substring(0, 5);
                            default -> "";
                        });
            }
        } catch (EOFException | SocketException e) {
            return replies;
        }
    }

    private static byte[] message(char type, Object... fields) {
        return Bytes.concat(new byte[] {(byte) type}, untyped(fields));
    }

    private static byte[] untyped(Object... fields) {
        ByteArrayDataOutput body = ByteStreams.newDataOutput();
        for (Object field : fields) {
            if (field instanceof String text) {
                body.write((text + "\0").getBytes(UTF_8));
            } else if (field instanceof Integer number) {
                body.writeInt(number);
            } else if (field instanceof Short number) {
                body.writeShort(number);
            } else if (field instanceof Character letter) {
                body.writeByte(letter);
            } else {
                body.write((byte[]) field);
            }
        }
        ByteArrayDataOutput whole = ByteStreams.newDataOutput();
        whole.writeInt(body.toByteArray().length + Integer.BYTES);
        whole.write(body.toByteArray());
        return whole.toByteArray();
    }
}
