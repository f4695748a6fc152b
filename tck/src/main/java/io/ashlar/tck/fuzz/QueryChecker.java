package io.ashlar.tck.fuzz;

import com.google.common.base.Throwables;
import io.ashlar.schema.AshlarException.Code;
import io.ashlar.tck.Answer;
import io.ashlar.tck.DuckDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts generated queries to one built model, in each of its stores, and to DuckDB. */
final class QueryChecker {
    /** EXPLAIN plans a query anew, so only one shape in so many is explained. */
    private static final int EXPLAIN_EVERY = 8;

    private static final int FRAMES_SHOWN = 8;

    private final long seed;
    private final int number;
    private final GeneratedModel model;
    private final DuckDb duck;
    private final List<Connection> stores;

    /** To the local store, with too little memory. */
    private final List<Connection> cramped;

    private final FuzzCounts totals;
    private final Consumer<String> report;
    private final Set<String> seen = new HashSet<>();

    QueryChecker(
            long seed,
            int number,
            GeneratedModel model,
            DuckDb duck,
            List<Connection> stores,
            List<Connection> cramped,
            FuzzCounts totals,
            Consumer<String> report) {
        this.seed = seed;
        this.number = number;
        this.model = model;
        this.duck = duck;
        this.stores = stores;
        this.cramped = cramped;
        this.totals = totals;
        this.report = report;
    }

    /** How many different queries it has asked. */
    int queries() {
        return seen.size();
    }

    /** Asks one shape on first sight, again from the plan cache, and then with other literals. */
    void run(int shape, int literals) {
        for (int variant = 0; variant < literals; variant++) {
            GeneratedQuery query = QueryGenerator.generate(
                    model, new SeededRandom(seed, number, shape), new SeededRandom(seed, number, shape, variant));
            if (seen.add(query.sql().withLiterals())) {
                totals.queries.incrementAndGet();
                if (!agrees(shape, query, variant)) {
                    return;
                }
            }
        }
    }

    private boolean agrees(int shape, GeneratedQuery query, int variant) {
        ExpectedAnswer expected = ExpectedAnswer.of(duck, query);
        boolean prepared = variant > 0 && (shape + variant) % 3 == 0;
        int runs = variant == 0 ? 2 * stores.size() : stores.size();
        boolean spills = (shape + variant) % 3 == 1;
        totals.cramped.addAndGet(spills ? 1 : 0);
        for (int run = 0; run < runs + (spills ? 1 : 0); run++) {
            // The stores share their plans, so they take turns to be first.
            Connection store = run < runs
                    ? stores.get((shape + run) % stores.size())
                    : cramped.get((shape + variant) / 3 % cramped.size());
            AnswerOrError actual = prepared
                    ? AnswerOrError.ofPrepared(store, query.sql())
                    : AnswerOrError.of(store, query.sql().withLiterals());
            totals.executions.incrementAndGet();
            if (!model.rawRows() && actual.failedWith(Code.NO_CUBOID)) {
                totals.refusals.addAndGet(run == 0 ? 1 : 0);
                continue;
            }
            Optional<String> difference = expected.differenceOf(actual);
            if (difference.isPresent()) {
                String how = "%s, literals %d, run %d%s"
                        .formatted(
                                run == runs ? "little memory" : stores.indexOf(store) == 0 ? "local" : "HBase",
                                variant,
                                run,
                                prepared ? ", prepared" : "");
                describe(shape, variant, how + ": " + difference.get(), store, expected, actual);
                return false;
            }
        }
        if (variant == 0) {
            count(shape, query);
        }
        return true;
    }

    private void count(int shape, GeneratedQuery query) {
        totals.shapes.incrementAndGet();
        if (shape % EXPLAIN_EVERY == 1) {
            totals.analyzed.incrementAndGet();
            totals.spilled.addAndGet(spills(cramped.get(shape % cramped.size()), query) ? 1 : 0);
        }
        if (query.kind() == GeneratedQuery.Kind.AGGREGATE && shape % EXPLAIN_EVERY == 0) {
            String plan = plan(stores.get(0), query);
            totals.explained.incrementAndGet();
            totals.fromCuboids.addAndGet(plan.contains("CuboidScan") && !plan.contains("RawScan") ? 1 : 0);
        }
    }

    private void describe(
            int shape,
            int variant,
            String difference,
            Connection store,
            ExpectedAnswer expected,
            AnswerOrError actual) {
        totals.differences.incrementAndGet();
        SqlPair sql = expected.query().sql();
        StringBuilder text = new StringBuilder("""
                DIFFERENCE: ./ashlar fuzz --seed %d --model %d --shape %d --literals %d
                %s
                SQL: %s
                For DuckDB: %s
                DuckDB: %s
                Ashlar: %s
                Plan:
                %s""".formatted(
                        seed,
                        number,
                        shape,
                        variant + 1,
                        difference,
                        sql.withLiterals(),
                        sql.duck(),
                        expected.outcome(),
                        actual,
                        plan(store, expected.query())));
        SQLException error = actual.error();
        if (error != null) {
            Stream.of(Throwables.getRootCause(error).getStackTrace())
                    .limit(FRAMES_SHOWN)
                    .forEach(frame -> text.append("\n  at ").append(frame));
        }
        report.accept(text.toString());
    }

    private static String plan(Connection store, GeneratedQuery query) {
        try {
            return Answer.plan(store, query.sql().withLiterals());
        } catch (SQLException e) {
            return "none";
        }
    }

    private static boolean spills(Connection store, GeneratedQuery query) {
        try {
            return Answer.of(store, "EXPLAIN ANALYZE " + query.sql().withLiterals())
                    .rows()
                    .toString()
                    .contains("spilled=");
        } catch (SQLException e) {
            return false;
        }
    }
}
