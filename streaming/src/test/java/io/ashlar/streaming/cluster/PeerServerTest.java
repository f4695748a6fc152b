package io.ashlar.streaming.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.storage.StoreHandle;
import io.ashlar.streaming.receiver.Receiver;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerServerTest {
    @Test
    void answersOnlyThoseWhoKnowTheSecret(@TempDir Path folder) {
        byte[] secret = {1, 2, 3};
        try (StoreHandle store = StoreHandle.openOrCreate(folder.toString());
                PeerServer server = new PeerServer(
                        "127.0.0.1",
                        0,
                        secret,
                        new Receiver(store.store(), "a", new Receiver.Limits(1, Duration.ZERO, Duration.ZERO)));
                RemotePeer member = new RemotePeer("127.0.0.1", server.port(), secret);
                RemotePeer ofAnotherStore = new RemotePeer("127.0.0.1", server.port(), new byte[] {4})) {
            assertThatThrownBy(() -> ofAnotherStore.status("orders"))
                    .hasMessageContaining("does not belong to this store");
            assertThatThrownBy(() -> member.status("orders")).hasMessageContaining("has not taken up");
        }
    }
}
