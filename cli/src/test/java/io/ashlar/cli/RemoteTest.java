package io.ashlar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.storage.Variables;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the commands say when a server cannot be used. {@code RemoteCommandsIT} has them at work. */
class RemoteTest {
    @Test
    void aServerNeedsALoginAndAPlainAddress() {
        assertThatThrownBy(() -> new Remote("http://127.0.0.1:1", "default", new Variables(Map.of())))
                .hasMessageContaining("ASHLAR_TOKEN");
        assertThat(Run.of("jobs", "--url", "http://u:hunter2@127.0.0.1:1", "cancel", 1)
                        .err())
                .contains("--url takes")
                .doesNotContain("hunter2");
    }

    @Test
    void aDamagedTokenIsNotShown() {
        assertThatThrownBy(() -> new Remote(
                        "http://127.0.0.1:1", "default", new Variables(Map.of("ASHLAR_TOKEN", "hunter2\nmore"))))
                .hasMessageContaining("Copy it again")
                .hasMessageNotContaining("hunter2");
    }
}
