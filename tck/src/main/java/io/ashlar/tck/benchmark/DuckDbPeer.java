package io.ashlar.tck.benchmark;

import io.ashlar.tck.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** DuckDB with the star schema in native tables, and beside it one hand-made aggregate for each query. */
final class DuckDbPeer {
    private DuckDbPeer() {}

    static void load(DuckDb duckDb, SsbData data, Path scratch) throws SQLException {
        // Small row groups let a sorted aggregate skip more, and beat the default here; the star keeps the default.
        duckDb.execute("ATTACH %s AS aggregates (ROW_GROUP_SIZE 8192)"
                .formatted(DuckDb.literal(scratch.resolve("aggregates.duckdb"))));
        duckDb.execute("ATTACH %s AS star".formatted(DuckDb.literal(scratch.resolve("star.duckdb"))));
        duckDb.execute("SET search_path = 'aggregates,star'");
        for (String table : SsbData.TABLES) {
            duckDb.execute("CREATE TABLE star.%s AS FROM %s".formatted(table, DuckDb.literal(data.file(table))));
        }
        for (QueryTemplate aggregate : aggregates()) {
            duckDb.execute("CREATE TABLE aggregates.%s AS %s".formatted(tableOf(aggregate), aggregate.text()));
        }
        duckDb.execute("CHECKPOINT star; CHECKPOINT aggregates");
    }

    /** The size of the sources and the aggregates, all as Parquet. */
    static long parquetBytes(DuckDb duckDb, SsbData data, Path scratch) throws SQLException, IOException {
        long bytes = 0;
        for (String table : SsbData.TABLES) {
            bytes += Files.size(data.file(table));
        }
        Path file = scratch.resolve("aggregate.parquet");
        for (QueryTemplate aggregate : aggregates()) {
            duckDb.execute("COPY %s TO %s".formatted(tableOf(aggregate), DuckDb.literal(file)));
            bytes += Files.size(file);
        }
        return bytes;
    }

    private static List<QueryTemplate> aggregates() {
        return SsbData.queries("peer-aggregates.sql");
    }

    private static String tableOf(QueryTemplate aggregate) {
        return "agg_" + aggregate.name().replaceAll("\\D", "");
    }
}
