package io.ashlar.builder.pipeline;

import static io.ashlar.builder.pipeline.SnowflakeFiles.AGGREGATES;
import static io.ashlar.builder.pipeline.SnowflakeFiles.BUYER;
import static io.ashlar.builder.pipeline.SnowflakeFiles.CITY;
import static io.ashlar.builder.pipeline.SnowflakeFiles.DAY;
import static io.ashlar.builder.pipeline.SnowflakeFiles.QTY;
import static io.ashlar.builder.pipeline.SnowflakeFiles.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.cubing.CubingStrategy;
import io.ashlar.builder.spark.StoredRowsReader;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.lattice.PlannedCuboid;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecubeTest extends Builds {
    private static final List<Expr> DIMENSIONS = List.of(DAY, CITY, REGION, BUYER);

    private SnowflakeFiles sales;
    private BuildResult first;
    private Segment old;

    @BeforeEach
    void makeSales() {
        sales = new SnowflakeFiles(folder, 12_000);
    }

    @Test
    void aNewCuboidKeepsTheRawRowsAndTheOthers() {
        start(star(true, List.of(DAY, CITY)));
        Segment segment = recube(star(true, List.of(DAY, CITY), List.of(REGION)), first.lookups());

        assertHolds(segment, sales.flat());
        assertThat(segment.raw().parts()).isEqualTo(old.raw().parts());
        assertThat(segment.cuboids()).hasSize(2);
        assertThat(segment.cuboids().get(0).parts())
                .isEqualTo(old.cuboids().get(0).parts());
        assertThat(segment.id()).isNotEqualTo(old.id());
    }

    @Test
    void aNewDimensionIsCodedAndAnExcludedColumnIsDropped() {
        start(star(true, List.of(DAY)));
        Star full = sales.star(
                true,
                SnowflakeFiles.cube("all", List.of(DAY, QTY), AGGREGATES.subList(0, 7), List.of(List.of(QTY, DAY))));
        List<Table> tables = new ArrayList<>(full.tables());
        tables.set(
                0,
                new Table(
                        full.fact().name(),
                        full.fact().source(),
                        full.fact().fields().subList(0, 6)));
        Segment segment = recube(
                new Star(
                        full.name(),
                        tables,
                        full.joins(),
                        full.filter(),
                        full.partitioning(),
                        full.cubes(),
                        true,
                        false),
                first.lookups());

        assertHolds(segment, sales.flat());
        assertThat(StoredRowsReader.rawColumns(segment)).doesNotContainKey(SnowflakeFiles.NOTE);
        assertThat(StoredRowsReader.rawColumns(segment).get(QTY)).isInstanceOf(StoredColumn.Coded.class);
    }

    @Test
    void aChangedLookupColumnRemakesOnlyTheCuboidsThatHoldItAndLeavesFrozenValues() {
        start(star(true, List.of(DAY, CITY), List.of(REGION)));
        List<Map<Expr, Object>> then = sales.flat();
        // The same cities in other rows: the dictionary stays as it was.
        Object city = sales.stores.get(1).set(1, sales.stores.get(2).get(1));
        sales.stores.get(2).set(1, city);
        Segment segment = recube(star(true, List.of(DAY, CITY), List.of(REGION)), List.of());

        List<Map<Expr, Object>> now = sales.flat();
        IntStream.range(0, now.size())
                .forEach(row ->
                        now.get(row).put(SnowflakeFiles.CITY_THEN, then.get(row).get(CITY)));
        assertHolds(segment, now);
        assertThat(segment.cuboids().get(0).parts())
                .isNotEqualTo(old.cuboids().get(0).parts());
        assertThat(segment.cuboids().get(1).parts())
                .isEqualTo(old.cuboids().get(1).parts());
    }

    @Test
    void aJoinOnAnotherForeignKeyRemakesEveryCuboid() {
        start(star(true, List.of(DAY)));
        Star same = star(true, List.of(DAY));
        List<Join> joins = new ArrayList<>(same.joins());
        joins.set(1, new Join("depots", joins.get(1).table(), joins.get(1).keys(), List.of(QTY), List.of()));
        Segment segment = recube(
                new Star(
                        same.name(),
                        same.tables(),
                        joins,
                        same.filter(),
                        same.partitioning(),
                        same.cubes(),
                        true,
                        false),
                first.lookups());

        List<Map<Expr, Object>> facts = sales.flat();
        facts.forEach(fact -> fact.put(new Expr.Matched("depots"), fact.get(QTY) instanceof Long qty && qty % 3 == 0));
        assertHolds(segment, facts);
    }

    @Test
    void aLookupWithTheSameRowsInAnotherOrderKeepsItsSnapshot() {
        start(star(true, List.of(DAY)));
        Collections.reverse(sales.stores);
        LookupSnapshot stores = build(star(true), List.of(), ROOMY).lookups().get(0);

        assertThat(stores.fingerprints()).isEqualTo(first.lookups().get(0).fingerprints());
        assertThat(stores.rows().raw()).isEqualTo(first.lookups().get(0).rows().raw());
    }

    @Test
    void withoutRawRowsANewCuboidIsRolledUpFromAStoredOne() {
        start(star(false, List.of(DAY, CITY)));
        Segment segment = recube(star(false, List.of(BUYER, DAY), List.of(CITY), List.of()), first.lookups());

        assertHolds(segment, sales.flat());
        assertThat(segment.raw()).isNull();
        assertThat(segment.cuboids()).hasSize(4);
        assertThat(segment.cuboids().get(0).parts())
                .isEqualTo(old.cuboids().get(0).parts());
    }

    @Test
    void withoutRawRowsANewDimensionNamesTheRangeToRead() {
        start(star(false));
        Star star = sales.star(false, SnowflakeFiles.cube("all", List.of(DAY, QTY), AGGREGATES, List.of()));

        assertThatThrownBy(() -> recube(star, first.lookups()))
                .isInstanceOf(AshlarException.class)
                .hasMessageStartingWith("The rows of 'sales' from the start to the end must be read again")
                .hasMessageContaining("orders.qty");
    }

    @Test
    void aDryRunNeedsNoSource() throws IOException {
        start(star(true, List.of(DAY)));
        Star star = star(true, List.of(REGION));
        for (Table table : star.tables()) {
            Files.delete(Path.of(table.source().location()));
        }
        BuildResult dry =
                run(request(star, first.lookups(), first.distinctDictionaries(), List.of(), List.of(old), true), ROOMY);

        assertThat(dry.plans().get(0).rows()).isEqualTo(old.rows());
        assertThat(dry.plans().get(0).cuboids()).extracting(PlannedCuboid::rows).containsExactly(7L);
    }

    @SafeVarargs
    private Star star(boolean rawRows, List<Expr>... cuboids) {
        List<List<Expr>> listed = new ArrayList<>();
        for (List<Expr> cuboid : cuboids) {
            listed.add(cuboid);
        }
        return sales.star(rawRows, SnowflakeFiles.cube("all", DIMENSIONS, AGGREGATES, listed));
    }

    private void start(Star star) {
        first = build(star);
        commit(star, first);
        old = first.segments().get(0);
    }

    /** The facts' file is deleted first. */
    private Segment recube(Star star, List<LookupSnapshot> lookups) {
        assertThat(folder.resolve("orders.csv").toFile().delete()).isTrue();
        BuildRequest request = request(star, lookups, first.distinctDictionaries(), List.of(), List.of(old), false);
        return run(request, new BuildTuning(CubingStrategy.AUTO, 2_000_000))
                .segments()
                .get(0);
    }
}
