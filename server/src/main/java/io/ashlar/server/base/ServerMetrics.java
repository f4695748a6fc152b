package io.ashlar.server.base;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.LongSupplier;

/** What Prometheus reads. No label holds anything that a client can choose freely. */
public final class ServerMetrics {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter requests = Counter.builder()
            .name("ashlar_requests_total")
            .help("REST requests answered.")
            .labelNames("route", "status")
            .withoutExemplars()
            .register(registry);
    private final Histogram queries = Histogram.builder()
            .name("ashlar_query_seconds")
            .help("Queries ended, by how long they took.")
            .labelNames("project", "outcome")
            .classicOnly()
            .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
            .withoutExemplars()
            .register(registry);
    private final Counter scanned = Counter.builder()
            .name("ashlar_scanned_rows_total")
            .help("Stored rows that queries set out to scan.")
            .labelNames("project", "source")
            .withoutExemplars()
            .register(registry);

    public ServerMetrics(AuditLog audit) {
        JvmMetrics.builder().register(registry);
        gauge("ashlar_audit_waiting", "Audit entries that could not be written yet.", audit::waiting);
        CounterWithCallback.builder()
                .name("ashlar_audit_diverted_total")
                .help("Audit entries that could be neither written nor kept, and went to standard error.")
                .callback(callback -> callback.call((double) audit.diverted()))
                .register(registry);
    }

    public void request(String route, int status) {
        requests.labelValues(route, Integer.toString(status)).inc();
    }

    public void query(String project, String outcome, double seconds) {
        queries.labelValues(project, outcome).observe(seconds);
    }

    public void scan(String project, String source, long rows) {
        scanned.labelValues(project, source).inc(rows);
    }

    public void gauge(String name, String help, LongSupplier value) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .callback(callback -> callback.call((double) value.getAsLong()))
                .register(registry);
    }

    public void add(MultiCollector gauges) {
        registry.register(gauges);
    }

    public void write(OutputStream out) throws IOException {
        PrometheusTextFormatWriter.create().write(out, registry.scrape());
    }
}
