package io.ashlar.builder.source.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.builder.source.file.DataFile;
import io.ashlar.schema.star.Source;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

/** Spark sends tasks as serialized objects. */
class SecretsInTasksTest {
    @Test
    void aDatabaseHoldsNoVariableInTheClear() {
        JdbcDatabase database = new JdbcDatabase(
                new Source(Source.JDBC, "jdbc:mysql://127.0.0.1/d?key=${PATH}", Map.of("password", "${PATH}")));
        assertThat(new String(SerializationUtils.serialize(database), ISO_8859_1))
                .doesNotContain(System.getenv("PATH"));
        assertThat(SerializationUtils.roundtrip(database).comparesByType()).isTrue();
    }

    @Test
    void aFileHoldsNoPasswordInTheClear() {
        DataFile file = new DataFile(URI.create("ftp://ann:hidden@127.0.0.1/a.csv"), 1, 2, "", List.of());
        assertThat(new String(SerializationUtils.serialize(file), ISO_8859_1)).doesNotContain("hidden");
        assertThat(SerializationUtils.roundtrip(file)).isEqualTo(file);
    }
}
