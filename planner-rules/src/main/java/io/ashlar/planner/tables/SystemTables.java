package io.ashlar.planner.tables;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code system.segments} and {@code system.cuboids}, read from the catalog at each execution.
 *
 * @param models those to list
 */
record SystemTables(Set<String> models) {
    private static final List<Table.Field> SEGMENTS = fields(
            "model VARCHAR",
            "segment VARCHAR",
            "range_start TIMESTAMP",
            "range_end TIMESTAMP",
            "holds_nulls BOOLEAN",
            "row_count BIGINT",
            "bytes BIGINT",
            "cuboids INTEGER",
            "built_at TIMESTAMP",
            "sealed BOOLEAN",
            "sealed_until TIMESTAMP");
    private static final List<Table.Field> CUBOIDS = fields(
            "model VARCHAR",
            "segment VARCHAR",
            "cube_name VARCHAR",
            "dimensions VARCHAR",
            "row_count BIGINT",
            "bytes BIGINT");

    List<SqlTable> tables() {
        return List.of(table("segments", SEGMENTS), table("cuboids", CUBOIDS));
    }

    private SqlTable table(String name, List<Table.Field> fields) {
        return new SqlTable(
                new VisibleTable(new TableName("system", name), VisibleTable.Kind.SYSTEM, fields),
                filters -> new Scan(name, fields.stream().map(Table.Field::type).toList(), models));
    }

    private static List<Table.Field> fields(String... declarations) {
        return Stream.of(declarations)
                .map(text -> new Table.Field(
                        text.substring(0, text.indexOf(' ')), SqlType.parse(text.substring(text.indexOf(' ')))))
                .toList();
    }

    private record Scan(String name, List<SqlType> types, Set<String> models) implements Plan.Executable {
        @Override
        public String describe() {
            return "SystemScan(" + name + ")";
        }

        @Override
        public Pipeline open(OperatorContext context, ReadHints hints) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (ModelState model : context.query().project().models()) {
                for (Segment segment : models.contains(model.name()) ? model.segments() : List.<Segment>of()) {
                    if (name.equals("segments")) {
                        rows.add(row(model, segment));
                    } else {
                        segment.cuboids().forEach(cuboid -> rows.add(row(model, segment, cuboid)));
                    }
                }
            }
            List<Vector> columns = IntStream.range(0, types.size())
                    .mapToObj(i -> Vector.of(types.get(i), Lists.transform(rows, row -> row.get(i))))
                    .toList();
            return Pipeline.of(new Batch(rows.size(), columns), context.task());
        }

        private static List<@Nullable Object> row(ModelState model, Segment segment) {
            long bytes = Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream())
                    .mapToLong(Cuboid::bytes)
                    .sum();
            PartitionRange range = segment.range();
            EventRange events = range.events();
            PartitionSet sealed = model.history().coverage().sealed();
            return Arrays.asList(
                    model.name(),
                    segment.id(),
                    millis(events == null ? range.from() : events.first()),
                    millis(events == null ? range.to() : events.last()),
                    range.nulls(),
                    segment.rows(),
                    bytes,
                    (long) segment.cuboids().size(),
                    segment.built().toEpochMilli(),
                    sealed.overlaps(range) && sealed.encloses(range),
                    millis(sealed.endWithin(range)));
        }

        private static List<@Nullable Object> row(ModelState model, Segment segment, Cuboid cuboid) {
            String dimensions = String.join(", ", segment.dimensions(cuboid));
            return Arrays.asList(model.name(), segment.id(), cuboid.cube(), dimensions, cuboid.rows(), cuboid.bytes());
        }

        private static @Nullable Long millis(@Nullable LocalDateTime time) {
            return time == null ? null : Values.millis(time);
        }
    }
}
