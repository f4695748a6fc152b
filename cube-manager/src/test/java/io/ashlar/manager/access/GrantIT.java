package io.ashlar.manager.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.Shop;
import io.ashlar.planner.query.SqlPlanner;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantIT {
    @Test
    void aColumnThatOnlyAnotherTableOfTheSourceHasStaysVisible(@TempDir Path folder) {
        Shop shop = new Shop(folder);
        shop.manager.build(shop.model(
                "{\"path\": \"orders\"}",
                "{\"path\": \"orders\"}, \"exclude\": [\"buyer\"]",
                ", \"COUNT(DISTINCT buyer)\"",
                ""));
        shop.manager.build(shop.returns());
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            Project project = handle.catalog(Project.DEFAULT).current();
            Grant grant = new Grant(Role.QUERY, List.of(), Map.of("orders", List.of("qty")), Map.of()).knowing(project);
            assertThat(new SqlPlanner(project.stars(), Grant.policy(List.of(grant))).tables())
                    .filteredOn(table -> table.name().name().equals("back"))
                    .flatExtracting(VisibleTable::fields)
                    .extracting(Table.Field::name)
                    .containsExactly("day", "store", "buyer");
        }
    }
}
