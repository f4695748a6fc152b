package io.ashlar.benchmark;

import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.tck.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** DuckDB with a dataset in native tables, and for the Star Schema Benchmark one hand-made aggregate for each query. */
final class DuckDbPeer {
    static final String ON_THE_STAR = "DuckDB on the star schema";
    static final String ON_AGGREGATES = "DuckDB on hand-made aggregates";

    private static final String FILE = "peer.duckdb";
    private static final String AGGREGATES = "peer-aggregates.sql";

    private final Workspace workspace;
    private final Dataset data;

    DuckDbPeer(Workspace workspace, Dataset data) {
        this.workspace = workspace;
        this.data = data;
    }

    static List<QueryTemplate> aggregates() {
        return Dataset.queries(AGGREGATES);
    }

    JdbcConnector star() throws Exception {
        return engine(workspace.keep(starPlace(), false, this::load));
    }

    /** The same tables, for queries whose answers depend on how integers divide and where NULLs sort. */
    JdbcConnector withAshlarsRules() throws Exception {
        JdbcConnector star = star();
        return new JdbcConnector(
                star.url(),
                Stream.concat(star.setUp().stream(), Stream.of(DuckDb.ASHLARS_RULES))
                        .toList());
    }

    JdbcConnector onAggregates() throws Exception {
        return engine(keptAggregates());
    }

    /** Loads the tables and makes the aggregates anew. */
    double secondsToBuild() throws Exception {
        return workspace.remake(starPlace(), this::load) + workspace.remake(aggregatesPlace(), this::aggregate);
    }

    /** The size of the sources and the aggregates, all as Parquet. */
    long parquetBytes() throws Exception {
        Path source = keptAggregates();
        Path folder = workspace.keep(data.derived(workspace, "parquet", Dataset.text(AGGREGATES)), false, draft -> {
            try (DuckDb duckDb = DuckDb.stock()) {
                duckDb.execute(attach(source, "READ_ONLY"));
                for (QueryTemplate aggregate : aggregates()) {
                    duckDb.execute("COPY %s TO %s"
                            .formatted(
                                    tableOf(aggregate),
                                    DuckDb.literal(draft.resolve(tableOf(aggregate) + ".parquet"))));
                }
            }
        });
        return Stream.concat(
                        data.tables().stream().map(data::file),
                        aggregates().stream().map(aggregate -> folder.resolve(tableOf(aggregate) + ".parquet")))
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    static String tableOf(QueryTemplate aggregate) {
        return "agg_" + aggregate.name().replaceAll("\\D", "");
    }

    private Path keptAggregates() throws Exception {
        workspace.keep(starPlace(), false, this::load);
        return workspace.keep(aggregatesPlace(), false, this::aggregate);
    }

    private Path starPlace() {
        return data.derived(workspace, "duckdb", "");
    }

    private Path aggregatesPlace() {
        return data.derived(workspace, "duckdb-aggregates", Dataset.text(AGGREGATES));
    }

    private void load(Path folder) throws SQLException {
        try (DuckDb duckDb = DuckDb.stock()) {
            duckDb.execute(attach(folder, "READ_WRITE"));
            for (String table : data.tables()) {
                duckDb.execute("CREATE TABLE %s AS FROM %s".formatted(table, DuckDb.literal(data.file(table))));
            }
            duckDb.execute("CHECKPOINT");
        }
    }

    private void aggregate(Path folder) throws SQLException {
        try (DuckDb duckDb = DuckDb.stock()) {
            // Small row groups let a sorted aggregate skip more, and beat the default here.
            duckDb.execute(
                    "ATTACH %s AS aggregates (ROW_GROUP_SIZE 8192)".formatted(DuckDb.literal(folder.resolve(FILE))));
            duckDb.execute(attach(starPlace(), "READ_ONLY"));
            for (QueryTemplate aggregate : aggregates()) {
                duckDb.execute("CREATE TABLE aggregates.%s AS %s".formatted(tableOf(aggregate), aggregate.text()));
            }
            duckDb.execute("CHECKPOINT aggregates");
        }
    }

    /** Connections to one named database share its threads and buffers. */
    private static JdbcConnector engine(Path folder) {
        return new JdbcConnector(
                "jdbc:duckdb::memory:" + folder.getFileName(),
                List.of("SET autoinstall_known_extensions = false", attach(folder, "READ_ONLY")));
    }

    private static String attach(Path folder, String mode) {
        return "ATTACH IF NOT EXISTS %s AS peer (%s); USE peer".formatted(DuckDb.literal(folder.resolve(FILE)), mode);
    }
}
