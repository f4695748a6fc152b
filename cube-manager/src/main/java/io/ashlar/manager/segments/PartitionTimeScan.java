package io.ashlar.manager.segments;

import com.google.common.collect.RangeSet;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.vector.Vector;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Reads the partition column of a segment's raw rows, where it is a date or a timestamp. */
public record PartitionTimeScan(String store, Star star) {
    /** By day, how many of some segments' rows lie in a set. One without raw rows counts once for each day that it may. */
    public NavigableMap<LocalDate, Long> count(List<Segment> segments, PartitionSet within) {
        RangeSet<Long> wanted = within.millis();
        NavigableMap<LocalDate, Long> rows = new TreeMap<>();
        for (Segment segment : segments) {
            boolean read = forEach(segment, millis -> {
                if (wanted.contains(millis)) {
                    rows.merge(LocalDate.ofEpochDay(Math.floorDiv(millis, Values.MILLIS_PER_DAY)), 1L, Long::sum);
                }
            });
            if (!read) {
                DailyProvenance.of(segment)
                        .on(within::touches)
                        .days()
                        .keySet()
                        .forEach(day -> rows.merge(day, 1L, Long::sum));
            }
        }
        return rows;
    }

    /** Gives each time in milliseconds. False if the segment does not store them. */
    public boolean forEach(Segment segment, LongConsumer times) {
        Expr.Column time = Objects.requireNonNull(star.partitioning()).column();
        Cuboid raw = segment.raw();
        for (int position = 0; raw != null && position < raw.columns().size(); position++) {
            StoredColumn column = segment.columns().get(raw.columns().get(position));
            Expr stored =
                    column instanceof StoredColumn.Coded coded ? coded.expr() : ((StoredColumn.Plain) column).expr();
            if (stored instanceof Expr.Column named
                    && named.name().equals(time.name())
                    && Set.of(SqlType.DATE, SqlType.TIMESTAMP).contains(named.type())) {
                read(raw, position, column, named.type().equals(SqlType.DATE) ? Values.MILLIS_PER_DAY : 1, times);
                return true;
            }
        }
        return false;
    }

    private void read(Cuboid raw, int position, StoredColumn column, long unit, LongConsumer times) {
        ScanSelection all = new ScanSelection(
                List.of(), List.of(new ScanInput.Stored(position, column.storedType())), Expr.Literal.TRUE);
        try (StoreHandle handle = StoreHandle.open(store)) {
            CuboidScan.of(handle, raw, List.of())
                    .readSome(
                            all,
                            List.of(new Expr.Input(0, column.storedType())),
                            QueryControl.unlimited(),
                            unused -> {})
                    .drain(rows -> {
                        Vector values = column instanceof StoredColumn.Coded coded
                                ? handle.dictionary(coded.dictionary()).decode(rows.column(0))
                                : rows.column(0);
                        IntStream.range(0, rows.size())
                                .filter(row -> !values.isNull(row))
                                .forEach(row -> times.accept(values.longs()[row] * unit));
                    });
        }
    }
}
