package io.ashlar.tck.nights;

import com.google.common.collect.Maps;
import io.ashlar.tck.fuzz.SeededRandom;
import io.ashlar.tck.nights.FixtureColumn.ValueType;
import io.ashlar.tck.nights.FixtureTable.Part;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up what happens to a source's tables in a night. */
final class ChangeGenerator {
    private static final int SHOPS = 6;

    private final SeededRandom random;
    private final FixtureKind source;
    private final List<String> log = new ArrayList<>();
    private LocalDate today;
    private long serial;

    ChangeGenerator(SeededRandom random, FixtureKind source) {
        this.random = random;
        this.source = source;
        this.today = LocalDate.of(2024, 1, 1).plusDays(random.below(60));
    }

    LocalDate someDay() {
        return today.minusDays(random.below(12));
    }

    FixtureTable firstFacts() {
        FixtureTable facts = new FixtureTable(
                "orders",
                new FixtureColumn(FixtureColumn.ID, ValueType.INTEGER),
                new FixtureColumn(FixtureColumn.DAY, ValueType.DATE),
                new FixtureColumn(FixtureColumn.STORE, ValueType.INTEGER),
                new FixtureColumn(FixtureColumn.BUYER, ValueType.TEXT),
                new FixtureColumn(FixtureColumn.QUANTITY, ValueType.INTEGER),
                new FixtureColumn("code", random.pick(List.of(ValueType.INTEGER, ValueType.TEXT))));
        for (int day = random.between(4, 7); day > 0; day--) {
            today = today.plusDays(1);
            insert(facts, random.between(2, 4), () -> today);
        }
        return facts;
    }

    FixtureTable firstLookup() {
        FixtureTable lookup = new FixtureTable(
                "stores",
                new FixtureColumn(FixtureColumn.SHOP, ValueType.INTEGER),
                new FixtureColumn(FixtureColumn.CITY, ValueType.TEXT),
                new FixtureColumn("area", ValueType.INTEGER));
        writeShops(lookup);
        return lookup;
    }

    /** Says what it changed. */
    List<String> night(FixtureTable facts, FixtureTable lookup, BuildOracle model) {
        log.clear();
        if (random.percent(8)) {
            return List.of();
        }
        if (random.percent(25)) {
            boolean ofFacts = random.percent(70);
            changeColumn(ofFacts ? facts : lookup, ofFacts ? model.facts() : model.lookup());
        }
        if (random.percent(75)) {
            log.add("insert");
            for (int days = random.percent(10) ? random.between(3, 8) : 1; days > 0; days--) {
                today = today.plusDays(random.pickInt(0, 1, 1, 1, 1, 2));
                insert(facts, random.between(1, 3), () -> today);
            }
        }
        for (int more = random.below(3); more > 0 && !facts.parts.isEmpty(); more--) {
            if (random.percent(70)) {
                changeRows(facts);
            } else {
                changePart(facts);
            }
        }
        if (random.percent(15)) {
            changeLookup(lookup);
        }
        return List.copyOf(log);
    }

    private void changeRows(FixtureTable facts) {
        switch (pick(
                "late row",
                "late row",
                "NULL day",
                "stray date",
                "update",
                "update",
                "delete",
                "delete",
                "moved date",
                "moved date",
                "day deleted",
                "purge",
                "purge",
                "partial purge")) {
            case "late row" -> insert(facts, random.between(1, 2), this::someDay);
            case "NULL day" -> insert(facts, 1, () -> FixtureRow.UNDATED);
            case "stray date" -> insert(facts, 1, () -> someDay().plusYears(random.pickInt(-8, 200)));
            case "update" -> edit(facts, someRow(facts), row -> Stream.of(fill(facts, row)));
            case "delete" -> edit(facts, someRow(facts).or(someRow(facts)), row -> Stream.of());
            case "moved date" ->
                edit(
                        facts,
                        someRow(facts),
                        row -> Stream.of(dated(row, random.percent(15) ? FixtureRow.UNDATED : someDay())));
            case "day deleted" -> {
                LocalDate day = random.percent(20) ? FixtureRow.UNDATED : someDay();
                edit(facts, row -> row.day().equals(day), row -> Stream.of());
            }
            case "purge" -> purge(facts, 100);
            default -> purge(facts, 60);
        }
    }

    private void purge(FixtureTable facts, int percent) {
        LocalDate oldest = today.minusDays(random.between(2, 8));
        edit(facts, row -> row.day().isBefore(oldest), row -> random.percent(percent) ? Stream.of() : Stream.of(row));
        List<String> empty = List.copyOf(
                Maps.filterValues(facts.parts, part -> part.rows().isEmpty()).keySet());
        empty.stream().limit(facts.parts.size() - 1).forEach(facts.parts::remove);
    }

    private void changePart(FixtureTable facts) {
        String name = random.pick(List.copyOf(facts.parts.keySet()));
        Part part = facts.part(name);
        switch (random.percent(12)
                ? pick("table emptied", "table missing")
                : pick("file copied", "file emptied", "file renamed", "file removed")) {
            case "file copied" ->
                facts.parts.put(
                        newPart(),
                        new Part(
                                part.columns(),
                                part.rows().stream().map(this::stamped).toList()));
            case "file emptied" -> empty(facts, name);
            case "file renamed" -> {
                facts.parts.remove(name);
                facts.parts.put(newPart(), part);
            }
            case "file removed" -> facts.parts.remove(name);
            case "table emptied" -> List.copyOf(facts.parts.keySet()).forEach(each -> empty(facts, each));
            default -> facts.parts.clear();
        }
    }

    private void empty(FixtureTable table, String part) {
        table.parts.put(part, new Part(source.isFiles() && random.percent(40) ? List.of() : table.layout(), List.of()));
    }

    private void changeLookup(FixtureTable lookup) {
        switch (random.percent(25)
                ? pick("lookup emptied", "lookup emptied", "lookup missing")
                : pick("lookup update", "lookup delete", "lookup replaced")) {
            case "lookup update" -> edit(lookup, someRow(lookup), row -> Stream.of(fill(lookup, row)));
            case "lookup delete" -> edit(lookup, someRow(lookup), row -> Stream.of());
            case "lookup replaced" -> writeShops(lookup);
            case "lookup emptied" -> empty(lookup, "all");
            default -> lookup.parts.clear();
        }
    }

    private void writeShops(FixtureTable lookup) {
        lookup.write(
                "all",
                IntStream.range(0, SHOPS)
                        .filter(shop -> shop < 3 || random.percent(60))
                        .mapToObj(shop ->
                                fill(lookup, new FixtureRow(Map.of(FixtureColumn.SHOP, String.valueOf(shop)), 0)))
                        .toList());
    }

    private void changeColumn(FixtureTable table, ExpectedTable stored) {
        List<FixtureColumn> unread =
                table.layout().stream().filter(column -> !column.isRead()).toList();
        String change = pick(
                "column added",
                "column added",
                "column dropped",
                "column renamed",
                "column renamed",
                "column retyped",
                "column retyped",
                "column excluded");
        FixtureColumn column = random.pick(
                !unread.isEmpty() && random.percent(change.equals("column renamed") ? 30 : 70)
                        ? unread
                        : table.layout());
        // Hive cannot alter a partition column, and nothing shows that a column which may be missing was renamed.
        if ((source == FixtureKind.HIVE && column.key().equals(FixtureColumn.DAY))
                || stored.gone().contains(column.key())) {
            column = table.layout().get(0);
        }
        switch (change) {
            case "column added" ->
                table.put(
                        new FixtureColumn("extra" + ++serial, random.pick(List.of(ValueType.INTEGER, ValueType.TEXT))));
            case "column dropped" -> table.dropped.add(column.key());
            case "column renamed" -> table.put(column.renamed());
            case "column retyped" -> retype(table, column);
            default ->
                unread.stream()
                        .map(FixtureColumn::key)
                        .filter(stored.columns()::containsKey)
                        .limit(1)
                        .forEach(table.excluded::add);
        }
        // Files that are not written again keep their old columns.
        boolean all = !source.isFiles() || random.percent(30);
        for (String part : all ? List.copyOf(table.parts.keySet()) : List.of(table.parts.lastKey())) {
            table.write(part, table.part(part).rows());
        }
        if (random.percent(70)) {
            edit(table, someRow(table), row -> Stream.of(fill(table, row)));
        }
    }

    private void retype(FixtureTable table, FixtureColumn column) {
        String key = column.key();
        if (!column.isRead() && (column.type() == ValueType.TEXT || random.percent(30))) {
            table.put(column.as(column.type() == ValueType.TEXT ? ValueType.INTEGER : ValueType.TEXT));
            // Files that disagree on whether a column is text are refused, so all are written again.
            edit(
                    table,
                    row -> true,
                    row -> Stream.of(stamped(row.with(
                            key,
                            row.get(key).map(value -> value.replace("x", "")).orElse(null)))));
            List.copyOf(table.parts.keySet())
                    .forEach(part -> table.write(part, table.part(part).rows()));
        } else if (column.type() == ValueType.INTEGER) {
            table.put(column.as(ValueType.BIGINT));
        } else if (column.type() == ValueType.BIGINT && (!column.isRead() || key.equals(FixtureColumn.QUANTITY))) {
            table.put(column.as(ValueType.DECIMAL));
        }
    }

    /** Into a new part, or at the end of an old one. */
    private void insert(FixtureTable facts, int count, Supplier<LocalDate> day) {
        String part = facts.parts.isEmpty() || random.percent(55)
                ? newPart()
                : random.percent(70) ? facts.parts.lastKey() : random.pick(List.copyOf(facts.parts.keySet()));
        List<FixtureRow> rows =
                new ArrayList<>(facts.parts.containsKey(part) ? facts.part(part).rows() : List.of());
        rows.addAll(random.repeat(
                count,
                () -> dated(
                        fill(facts, new FixtureRow(Map.of(FixtureColumn.ID, String.valueOf(++serial)), 0)),
                        day.get())));
        facts.write(part, rows);
    }

    private static void edit(
            FixtureTable table, Predicate<FixtureRow> chosen, Function<FixtureRow, Stream<FixtureRow>> edit) {
        new TreeMap<>(table.parts).forEach((name, part) -> {
            if (part.rows().stream().anyMatch(chosen)) {
                table.write(
                        name,
                        part.rows().stream()
                                .flatMap(row -> chosen.test(row) ? edit.apply(row) : Stream.of(row))
                                .toList());
            }
        });
    }

    private Predicate<FixtureRow> someRow(FixtureTable table) {
        return random.some(table.rows(), 1)::contains;
    }

    /** With new values in all columns but its key and its day. */
    private FixtureRow fill(FixtureTable table, FixtureRow row) {
        FixtureRow filled = row;
        for (FixtureColumn column : table.layout()) {
            if (!Set.of(FixtureColumn.ID, FixtureColumn.DAY, FixtureColumn.SHOP).contains(column.key())) {
                filled = filled.with(column.key(), random.percent(8) ? null : value(column));
            }
        }
        return stamped(filled);
    }

    private String value(FixtureColumn column) {
        int number = random.between(1, 9);
        return switch (column.key()) {
            case FixtureColumn.STORE -> String.valueOf(random.below(SHOPS));
            case FixtureColumn.BUYER -> "b" + random.below(20);
            case FixtureColumn.CITY -> random.pick("Oslo", "Rome", "Bern");
            default ->
                switch (column.type()) {
                    case BIGINT -> "300000000" + number;
                    case DECIMAL -> number + ".25";
                    case TEXT -> (random.percent(25) ? "x" : "") + number;
                    default -> String.valueOf(number);
                };
        };
    }

    private FixtureRow dated(FixtureRow row, LocalDate day) {
        return stamped(row.with(FixtureColumn.DAY, day.equals(FixtureRow.UNDATED) ? null : day.toString()));
    }

    private FixtureRow stamped(FixtureRow row) {
        return new FixtureRow(row.values(), ++serial);
    }

    private String newPart() {
        return "part%05d".formatted(++serial);
    }

    private String pick(String... changes) {
        String change = random.pick(changes);
        log.add(change);
        return change;
    }
}
