package io.ashlar.engine.cuboid;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.lookup.LookupReader;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses queries that reach into a model's gaps or lost segments. A filter passes only if it is proved to avoid them. */
final class SegmentGapCheck {
    private static final int MAX_LISTED_DAYS = 100_000;

    /** Formats that spell a day in one way only. */
    private static final Pattern ONE_SPELLING = Pattern.compile("(yyyy|uuuu|MM|dd|DDD|[-/._ ])+");

    /** Formats whose values sort as their times do. */
    private static final Pattern SORTED =
            Pattern.compile("(yyyy|uuuu)\\W?MM\\W?dd(\\W|'T')?HH(\\W?mm(\\W?ss(\\W?SSS)?)?)?");

    private static final Pattern PART_OF_A_DAY_AT_LEAST =
            Pattern.compile("(EXTRACT\\((YEAR|QUARTER|MONTH|WEEK|DAY|DOW|DOY) FROM \\$0\\))"
                    + "|(FLOOR\\(\\$0 TO (YEAR|QUARTER|MONTH|WEEK|DAY)\\))");

    private static final ImmutableMap<String, String> ISO_FORMATS = ImmutableMap.of(
            "0000-00-00", "uuuu-MM-dd",
            "0000-00-00 00:00:00", "uuuu-MM-dd HH:mm:ss",
            "0000-00-00T00:00:00", "uuuu-MM-dd'T'HH:mm:ss");

    private record Gap(LocalDateTime from, LocalDateTime to, boolean hasRows) {
        /** An open end stops where four-digit years do. */
        static Gap of(PartitionRange range, boolean hasRows) {
            return new Gap(
                    Objects.requireNonNullElse(range.from(), LocalDateTime.of(1, 1, 1, 0, 0)),
                    Objects.requireNonNullElse(range.to(), LocalDateTime.of(10_000, 1, 1, 0, 0)),
                    hasRows);
        }
    }

    private final String model;
    private final Expr.Column column;
    private final @Nullable String format;
    private final List<Gap> gaps;
    private final List<PartitionRange> lost;

    /** Holds the partition column alone, and so supplies what is looked up through it too. */
    private final SegmentColumnIndex hypothetical;

    private SegmentGapCheck(
            String model,
            Expr.Column column,
            @Nullable String format,
            ResolvedJoins joins,
            List<Gap> gaps,
            List<PartitionRange> lost) {
        this.model = model;
        this.column = column;
        this.format = format;
        this.gaps = gaps;
        this.lost = lost;
        this.hypothetical = HypotheticalSegments.of(List.of(new StoredColumn.Plain(column, false)), joins);
    }

    /** Null when the model has no gap or lost segment to guard. */
    static @Nullable SegmentGapCheck of(ModelState model, ResolvedJoins joins, StoreHandle store) {
        Star star = model.star();
        Partitioning partitioning = star.partitioning();
        if (partitioning == null) {
            return null;
        }
        // What a first build has still to make is known to have rows, so it never counts as empty.
        PartitionSet unbuilt = model.history().coverage().unbuilt();
        List<Gap> gaps =
                PartitionSet.of(model.gaps())
                        .intersection(star.allowGaps() ? unbuilt : PartitionSet.ALL)
                        .ranges()
                        .stream()
                        .map(range -> Gap.of(range, unbuilt.overlaps(range)))
                        .toList();
        List<PartitionRange> lost = LostSegmentPlaceholders.ranges(model.segments());
        if (gaps.isEmpty() && lost.isEmpty()) {
            return null;
        }
        Expr.Column column = partitioning.column();
        String format = partitioning.format() == null && column.type().equals(SqlType.VARCHAR)
                ? isoFormatOf(column, model.segments(), store)
                : partitioning.format();
        return new SegmentGapCheck(star.name(), column, format, joins, gaps, lost);
    }

    /** The ISO spelling that the first and last value of each segment have, if they all have one. */
    private static @Nullable String isoFormatOf(Expr column, List<Segment> segments, StoreHandle store) {
        Set<String> shapes = new HashSet<>();
        for (Segment segment : segments) {
            for (StoredColumn stored : segment.columns()) {
                if (stored instanceof StoredColumn.Coded coded
                        && coded.expr().equals(column)
                        && coded.dictionary().size() > 0) {
                    Vector ends = Vector.ofLongs(
                            SqlType.INTEGER, 0, coded.dictionary().size() - 1L);
                    for (Object text :
                            store.dictionary(coded.dictionary()).decode(ends).toList()) {
                        shapes.add(String.valueOf(text).replaceAll("\\d", "0"));
                    }
                }
            }
        }
        return shapes.size() == 1 ? ISO_FORMATS.get(Iterables.getOnlyElement(shapes)) : null;
    }

    void requireAvoided(Expr filter, QueryContext context) {
        CuboidExprResolver resolver = new CuboidExprResolver(hypothetical, hypothetical.whole, Set.of());
        Expr known = Predicates.loosen(ExprCanonicalizer.of(filter), part -> resolver.resolve(part) != null);
        CuboidTerm term = resolver.term(Objects.requireNonNull(resolver.resolve(known)));
        for (PartitionRange range : lost) {
            if ((range.values() && !avoids(term, Gap.of(range, true), context))
                    || (range.nulls()
                            && !holdsForNone(
                                    term, Vector.of(column.type(), Collections.singletonList(null)), context))) {
                throw new AshlarException(
                        AshlarException.Code.DAMAGED,
                        "The query may reach a segment of the model '%s' that is damaged.%s"
                                .formatted(model, StorageFormat.REMEDY));
            }
        }
        for (Gap gap : gaps) {
            if (!avoids(term, gap, context)) {
                String from = spell(gap.from);
                String to = spell(gap.to);
                throw new AshlarException(
                        AshlarException.Code.NOT_BUILT,
                        ("The query reaches into [%s, %s) of %s, which was never built. Run `ashlar build %s --from %s"
                                        + " --to %s`, %s.")
                                .formatted(
                                        from,
                                        to,
                                        column,
                                        model,
                                        from,
                                        to,
                                        gap.hasRows
                                                ? "or filter that range out"
                                                : "filter that range out, or set \"allowGaps\": true in the model"));
            }
        }
    }

    private boolean avoids(CuboidTerm term, Gap gap, QueryContext context) {
        return avoidsEachDay(term, gap, context) || avoidsRange(term, gap);
    }

    private static String spell(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    /** Tries the condition on every day of the gap. */
    private boolean avoidsEachDay(CuboidTerm term, Gap gap, QueryContext context) {
        LocalDate first = gap.from.toLocalDate();
        LocalDate last = gap.to.minusNanos(1).toLocalDate();
        boolean timestamps = column.type().equals(SqlType.TIMESTAMP);
        boolean daily = format == null
                ? timestamps || column.type().equals(SqlType.DATE)
                : ONE_SPELLING.matcher(format).matches();
        if (!daily || ChronoUnit.DAYS.between(first, last) > MAX_LISTED_DAYS) {
            return false;
        }
        Vector days = Vector.of(
                column.type(),
                first.datesUntil(last.plusDays(1))
                        .map(day -> valueAt(day.atStartOfDay()))
                        .toList());
        CuboidTerm tried = term.part(Predicates.loosen(
                term.expr(), part -> !timestamps || (term.part(part).column() >= 0 && ignoresTimeOfDay(part))));
        return holdsForNone(tried, days, context);
    }

    private static boolean holdsForNone(CuboidTerm tried, Vector values, QueryContext context) {
        List<Vector> fields = tried.fields().stream()
                .map(field -> read(field, values, context.store()))
                .toList();
        Vector truths = PerCodeResultCache.attempt(tried.expr(), new Batch(values.size(), fields));
        return truths != null && IntStream.range(0, values.size()).noneMatch(truths::isTrue);
    }

    private static boolean ignoresTimeOfDay(Expr expr) {
        boolean dropsTime = expr instanceof Expr.Function function
                ? PART_OF_A_DAY_AT_LEAST.matcher(function.template()).matches()
                : ExprPatterns.is(expr, Op.CAST) && expr.type().equals(SqlType.DATE);
        if (dropsTime
                && expr.args().get(0) instanceof Expr.Input input
                && input.type().equals(SqlType.TIMESTAMP)) {
            return true;
        }
        return !(expr instanceof Expr.Input) && expr.args().stream().allMatch(SegmentGapCheck::ignoresTimeOfDay);
    }

    private static Vector read(CuboidOrLookupColumn field, Vector partitionValues, StoreHandle store) {
        if (!(field instanceof CuboidOrLookupColumn.Cell cell)) {
            return partitionValues;
        }
        LookupReader lookup = new LookupReader(store, cell.row.lookup);
        Vector rows = lookup.find(
                cell.row.keyColumns,
                cell.row.keys.stream()
                        .map(key -> read(key, partitionValues, store))
                        .toList());
        int[] codesByRow = lookup.codesByRow(cell.name);
        long[] codes = new long[rows.size()];
        Arrays.setAll(codes, row -> codesByRow[(int) rows.longs()[row]]);
        return lookup.dictionary(cell.name).decode(Vector.ofLongs(SqlType.INTEGER, codes));
    }

    /** Bisects the milliseconds of the gap for the bounds that comparisons set. */
    private boolean avoidsRange(CuboidTerm term, Gap gap) {
        boolean sorted = format == null
                ? column.type().equals(SqlType.TIMESTAMP) || column.type().equals(SqlType.DATE)
                : SORTED.matcher(format).matches();
        if (!sorted) {
            return false;
        }
        SortedValueDomain axis = new SortedValueDomain(
                column.type(),
                Values.millis(gap.from),
                Values.millis(gap.to) - 1,
                SortedValueDomain.NONE,
                millis -> Vector.repeat(column.type(), valueAt(Values.timestamp(millis)), 1),
                null);
        Expr searched = Predicates.loosen(term.expr(), part -> {
            CuboidTerm one = term.part(part);
            return one.column() >= 0 && MonotonicRangeSearch.where(one.expr(), true, axis) != null;
        });
        LongRangeSet reached = MonotonicRangeSearch.where(searched, true, axis);
        return reached != null && reached.isEmpty();
    }

    private Object valueAt(LocalDateTime time) {
        if (format != null) {
            return Values.parse(DateTimeFormatter.ofPattern(format, Locale.ROOT).format(time), column.type());
        }
        return column.type().equals(SqlType.DATE) ? time.toLocalDate().toEpochDay() : Values.millis(time);
    }
}
