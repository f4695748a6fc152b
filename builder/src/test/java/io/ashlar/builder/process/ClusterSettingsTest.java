package io.ashlar.builder.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class ClusterSettingsTest {
    private static final String CRYPTO = "spark.network.crypto.enabled";

    @Test
    void encryptsWhereSparkMakesTheSecretUnlessTheSiteSaysOtherwise() {
        assertThat(completed("yarn").get(CRYPTO)).isEqualTo("true");
        assertThat(completed("k8s://https://127.0.0.1:1").get("spark.authenticate"))
                .isEqualTo("true");
        assertThat(completed("yarn", "spark.authenticate", "false").contains(CRYPTO))
                .isFalse();

        assertThat(completed("spark://127.0.0.1:1").contains("spark.authenticate"))
                .isFalse();
    }

    @Test
    void sendsRowsInTheClearOnlyWhenTold() {
        String master = "spark://master.invalid:7077";
        assertThatThrownBy(() -> completed(master)).hasMessageContaining(CRYPTO);
        assertThatThrownBy(() -> completed(master, "spark.authenticate", "true"))
                .hasMessageContaining(CRYPTO);
        assertThatThrownBy(() -> completed("yarn", "spark.shuffle.service.enabled", "true"))
                .hasMessageContaining(CRYPTO);
        assertThat(completed(master, "spark.authenticate", "true", CRYPTO, "true")
                        .get(CRYPTO))
                .isEqualTo("true");
        assertThat(completed(master, "spark.authenticate", "false").contains(CRYPTO))
                .isFalse();
    }

    @Test
    void addsToTheJarsOfTheSite() {
        assertThat(completed("yarn", "spark.jars", "site.jar", "spark.ashlar.jars", "own.jar")
                        .get("spark.jars"))
                .isEqualTo("own.jar,site.jar");
    }

    private static SparkConf completed(String master, String... settings) {
        SparkConf conf = new SparkConf(false).setMaster(master);
        for (int i = 0; i < settings.length; i += 2) {
            conf.set(settings[i], settings[i + 1]);
        }
        ClusterSettings.complete(conf);
        return conf;
    }
}
