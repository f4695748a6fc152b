package io.ashlar.builder.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class DataFileTest {
    @Test
    void itsNameHoldsNoPassword() {
        assertThat(name("ftp://etl:s3cret@host:21/a:b@c.csv")).isEqualTo("ftp://etl@host:21/a:b@c.csv");
        assertThat(name("abfs://box@account:443/a.csv")).isEqualTo("abfs://box@account:443/a.csv");
        assertThat(name("hdfs://host:8020/a@b.csv")).isEqualTo("hdfs://host:8020/a@b.csv");
    }

    private static String name(String url) {
        return new DataFile(URI.create(url), 0, 0, "", List.of()).toString();
    }
}
