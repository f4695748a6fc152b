package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ashlar.tck.Stores;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** The self-contained jar, loaded as SQL tools load it. */
final class DriverJar {
    private DriverJar() {}

    static Path path() {
        assumeTrue(System.getProperty("quick") == null, "a quick build leaves the jar out");
        return Stores.HOME.resolve("jdbc-driver/target/ashlar-jdbc.jar");
    }

    /** The jar sees nothing but the JDK, and the thread's own class loader is left as it is. */
    static void use(String url, ThrowingConsumer<Connection> work) throws Throwable {
        URL[] jar = {path().toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            Driver driver = null;
            for (Driver candidate : ServiceLoader.load(Driver.class, loader)) {
                driver = candidate.acceptsURL(url) ? candidate : driver;
            }
            assertThat(driver).isNotNull();
            try (Connection connection = driver.connect(url, new Properties())) {
                work.accept(connection);
            }
        }
    }
}
