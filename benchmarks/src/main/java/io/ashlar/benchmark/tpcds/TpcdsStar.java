package io.ashlar.benchmark.tpcds;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One of the seven fact tables, joined to each lookup that a column of its names. Its model has no cube. */
public final class TpcdsStar {
    /** The generator lists no foreign keys, but each has a name that ends in its lookup's. */
    private static final Map<String, Table> LOOKUPS = Map.ofEntries(
            Map.entry("_date_sk", Table.DATE_DIM),
            Map.entry("_time_sk", Table.TIME_DIM),
            Map.entry("_item_sk", Table.ITEM),
            Map.entry("_customer_sk", Table.CUSTOMER),
            Map.entry("_cdemo_sk", Table.CUSTOMER_DEMOGRAPHICS),
            Map.entry("_hdemo_sk", Table.HOUSEHOLD_DEMOGRAPHICS),
            Map.entry("_addr_sk", Table.CUSTOMER_ADDRESS),
            Map.entry("_store_sk", Table.STORE),
            Map.entry("_promo_sk", Table.PROMOTION),
            Map.entry("_reason_sk", Table.REASON),
            Map.entry("_call_center_sk", Table.CALL_CENTER),
            Map.entry("_catalog_page_sk", Table.CATALOG_PAGE),
            Map.entry("_ship_mode_sk", Table.SHIP_MODE),
            Map.entry("_warehouse_sk", Table.WAREHOUSE),
            Map.entry("_web_page_sk", Table.WEB_PAGE),
            Map.entry("_web_site_sk", Table.WEB_SITE));

    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final List<String> tables = new ArrayList<>();

    private TpcdsStar(Table fact) {
        tables.add(fact.getName());
        json.put("name", fact.getName() + "_model").put("fact", fact.getName());
        for (Column column : fact.getColumns()) {
            LOOKUPS.forEach((ending, lookup) -> {
                if (column.getName().endsWith(ending)) {
                    join(lookup, fact, column.getName());
                }
            });
        }
        if (tables.contains(Table.CUSTOMER.getName())) {
            join(Table.INCOME_BAND, Table.HOUSEHOLD_DEMOGRAPHICS, "hd_income_band_sk");
            join(Table.CUSTOMER_ADDRESS, Table.CUSTOMER, "c_current_addr_sk");
        }
    }

    public static List<TpcdsStar> all() {
        return Stream.of(
                        Table.STORE_SALES,
                        Table.STORE_RETURNS,
                        Table.CATALOG_SALES,
                        Table.CATALOG_RETURNS,
                        Table.WEB_SALES,
                        Table.WEB_RETURNS,
                        Table.INVENTORY)
                .map(TpcdsStar::new)
                .toList();
    }

    /** The fact table, then its lookups. */
    public List<String> tables() {
        return List.copyOf(tables);
    }

    /** The model, without its tables. */
    public ObjectNode json() {
        return json;
    }

    /** A lookup's first join goes by its own name, and later ones by their foreign key's. */
    private void join(Table lookup, Table from, String foreignKey) {
        boolean first = !tables.contains(lookup.getName());
        if (first) {
            tables.add(lookup.getName());
        }
        json.withArray("joins")
                .addObject()
                .put("table", lookup.getName())
                .put("as", first ? lookup.getName() : foreignKey.replaceFirst("_sk$", ""))
                .putObject("on")
                .put(lookup.getColumns()[0].getName(), from.getName() + "." + foreignKey);
    }
}
