package io.ashlar.hbase;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import org.apache.hadoop.hbase.io.MetricsIO;
import org.apache.hadoop.hbase.io.MetricsIOSource;
import org.apache.hadoop.hbase.io.MetricsIOWrapper;
import org.apache.hadoop.hbase.io.MetricsIOWrapperImpl;

/**
 * Reading or writing an HFile updates a region server's metrics, through a class that HBase puts in one of Hadoop's
 * packages. That fails on a Spark cluster, where Hadoop and HBase have different class loaders, and HBase has no setting
 * to switch it off.
 */
final class HFileMetrics {
    private HFileMetrics() {}

    static synchronized void switchOff() {
        try {
            Field instance = MetricsIO.class.getDeclaredField("instance");
            instance.setAccessible(true);
            if (instance.get(null) == null) {
                Constructor<MetricsIO> metrics =
                        MetricsIO.class.getDeclaredConstructor(MetricsIOSource.class, MetricsIOWrapper.class);
                metrics.setAccessible(true);
                Object deaf = Proxy.newProxyInstance(
                        MetricsIO.class.getClassLoader(),
                        new Class<?>[] {MetricsIOSource.class},
                        (proxy, method, arguments) -> null);
                instance.set(null, metrics.newInstance(deaf, new MetricsIOWrapperImpl()));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the HBase that Ashlar was built with", e);
        }
    }
}
