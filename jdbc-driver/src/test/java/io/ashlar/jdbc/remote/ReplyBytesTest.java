package io.ashlar.jdbc.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.jdbc.session.StatementDescription;
import io.ashlar.jdbc.session.VisibleSchema;
import io.ashlar.planner.query.SqlPlanner;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.testkit.Mutations;
import io.ashlar.testkit.StoredSamples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The frames that a server sends the driver, spoilt. */
class ReplyBytesTest {
    private static final Project SAMPLE =
            new Catalog(new LocalStoreProvider().open(StoredSamples.STORE), Project.DEFAULT).current();

    @Test
    void aServersRowsAreReadOrRefused() {
        Batch rows = Batch.of(
                Vector.of(SqlType.BIGINT, Arrays.asList(1L, null, Long.MIN_VALUE)),
                Vector.of(SqlType.VARCHAR, Arrays.asList("é", null, "é")),
                Vector.of(SqlType.decimal(38, 2), Arrays.asList(new BigDecimal("1".repeat(30) + ".25"), null, null)),
                Vector.of(SqlType.DOUBLE, List.of(0.5, Double.NaN, 1e300)));
        ReplyFrameBuffer reply = new ReplyFrameBuffer();
        reply.description(new StatementDescription(
                rows.columns().stream()
                        .map(column ->
                                new QueryPlan.ResultColumn("c", column.type(), true, new TableName("s", "t"), "c"))
                        .toList(),
                List.of(SqlType.DATE)));
        reply.rows(rows);
        reply.rows(rows);
        reply.end();
        mutate(10_000, reply, reader -> {
            int columns = reader.description().columns().size();
            for (Batch batch = reader.rows(); batch != null; batch = reader.rows()) {
                assertThat(batch.columns()).hasSize(columns);
                batch.columns().forEach(Vector::toList);
            }
        });
    }

    @Test
    void aServersOutlineIsReadOrRefused() {
        ReplyFrameBuffer reply = new ReplyFrameBuffer();
        reply.outline(VisibleSchema.of(new SqlPlanner(SAMPLE.stars(), AccessPolicy.OPEN).tables(), SAMPLE));
        mutate(500, reply, ReplyFrameReader::outline);
    }

    private interface Reading {
        void read(ReplyFrameReader reader) throws IOException;
    }

    private static void mutate(int rounds, ReplyFrameBuffer reply, Reading reading) {
        byte[] intact = reply.take().array();
        Mutations.run(rounds, random -> {
            try {
                reading.read(new ReplyFrameReader(new ByteArrayInputStream(Mutations.bytes(random, intact))));
            } catch (IOException e) {
                // The driver reports it so, with the server's address.
                throw new AshlarException(AshlarException.Code.UNREACHABLE, e.toString());
            }
        });
    }
}
