package io.ashlar.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RootFileTest {
    private Store store;
    private RootFile counter;
    private Path file;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = new LocalStoreProvider().openOrCreate(folder.toString());
        counter = new RootFile(store, "counter");
        file = Path.of(store.describeRoot("counter"));
    }

    private static int add(RootFile root) {
        return root.update(bytes -> {
            int next = bytes == null ? 1 : root.parse(bytes, Integer.class) + 1;
            return new RootFile.Edit<>(next, next);
        });
    }

    private int value() {
        return counter.parse(counter.read(), Integer.class);
    }

    /** Its first swap is made or not, and is then answered in some other way. */
    private RootFile answering(boolean made, Supplier<Boolean> reply) {
        AtomicBoolean first = new AtomicBoolean(true);
        return new RootFile(
                Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                    if (!method.getName().equals("replaceRoot") || !first.getAndSet(false)) {
                        return method.invoke(store, arguments);
                    }
                    if (made) {
                        method.invoke(store, arguments);
                    }
                    return reply.get();
                }),
                "counter");
    }

    private boolean othersWrite(int times) {
        for (int i = 0; i < times; i++) {
            add(counter);
        }
        return false;
    }

    private static boolean timeOut() {
        throw new AshlarException(AshlarException.Code.UNREACHABLE, "No reply.");
    }

    @Test
    void aChangeIsMadeOnceWhateverBecomesOfTheReply() {
        assertThat(add(answering(true, () -> false))).isEqualTo(1);
        assertThat(add(answering(true, RootFileTest::timeOut))).isEqualTo(2);
        assertThat(add(answering(true, () -> othersWrite(100)))).isEqualTo(3);
        assertThat(value()).isEqualTo(103);
        // The other's write has the very content that this one would have had.
        assertThat(add(answering(false, () -> othersWrite(1)))).isEqualTo(105);
        assertThatThrownBy(() -> add(answering(false, RootFileTest::timeOut))).hasMessage("No reply.");
        assertThat(value()).isEqualTo(105);
    }

    @Test
    void anOutcomeThatCannotBeToldIsNotGuessed() {
        RootFile slow = answering(true, () -> {
            for (int i = 0; i < 64; i++) {
                // A writer that has met a failure takes a new name.
                assertThatThrownBy(() -> add(answering(false, RootFileTest::timeOut)));
                add(counter);
            }
            return false;
        });
        assertThatThrownBy(() -> add(slow)).hasMessageContaining("may or may not");
        assertThat(value()).isEqualTo(65);
    }

    @Test
    void theCopyStandsInForAnyFlippedBit() throws IOException {
        othersWrite(2);
        byte[] whole = Files.readAllBytes(file);
        for (int bit = 0; bit < whole.length * 8; bit++) {
            byte[] flipped = whole.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            Files.write(file, flipped);
            assertThat(value()).isEqualTo(2);
            assertThat(counter.fault()).as("bit %s", bit).isPresent();
        }
        assertThat(add(counter)).isEqualTo(3);
        assertThat(counter.fault()).isEmpty();
    }

    @Test
    void aCopyThatMayBeBehindIsUsedOnlyByARepair() throws IOException {
        add(counter);
        Path copy = Path.of(store.describeRoot("copy-counter"));
        byte[] behind = Files.readAllBytes(copy);
        add(counter);
        Files.write(copy, behind);
        Files.writeString(file, Files.readString(file).replace(":2,\"writes", ":3,\"writes"));
        assertThatThrownBy(this::value).hasMessageContaining("checksum is wrong");
        Files.delete(file);
        assertThatThrownBy(() -> add(counter)).hasMessageContaining("it is missing");
        assertThatThrownBy(counter::reset).hasMessageContaining("is not lost");
        counter.repair();
        assertThat(value()).isEqualTo(1);

        Files.delete(file);
        Files.delete(copy);
        assertThat(RootFile.names(store)).containsExactly("counter");
        assertThatThrownBy(this::value).hasMessageContaining("it is missing");
        counter.reset();
        assertThat(counter.read()).isNull();
        assertThat(add(counter)).isEqualTo(1);
    }
}
