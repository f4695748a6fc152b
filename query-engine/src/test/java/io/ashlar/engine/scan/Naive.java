package io.ashlar.engine.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Answers scans from the boxed rows of the flat table, with no code, cuboid or stored state. */
final class Naive {
    private static final Comparator<Object> VALUES = Comparator.nullsLast(Values::compare);

    private Naive() {}

    static Vector values(Expr expr, List<Map<Expr, Object>> rows) {
        List<Expr> read = List.copyOf(Exprs.references(expr));
        List<Vector> columns = read.stream()
                .map(column -> Vector.of(
                        column.type(), rows.stream().map(row -> row.get(column)).toList()))
                .toList();
        Expr onInputs = Exprs.replace(
                expr,
                node -> node.args().isEmpty() && read.contains(node)
                        ? new Expr.Input(read.indexOf(node), node.type())
                        : null);
        return Evaluator.evaluate(onInputs, new Batch(rows.size(), columns));
    }

    static List<List<Object>> tuples(List<Expr> exprs, List<Map<Expr, Object>> rows) {
        return rowsOf(new Batch(
                rows.size(), exprs.stream().map(expr -> values(expr, rows)).toList()));
    }

    static List<List<Object>> rowsOf(Batch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> (List<Object>) new ArrayList<>(
                        batch.columns().stream().map(column -> column.get(row)).toList()))
                .toList();
    }

    static List<Map<Expr, Object>> where(Expr filter, List<Map<Expr, Object>> rows) {
        Vector truths = values(filter, rows);
        return IntStream.range(0, rows.size())
                .filter(truths::isTrue)
                .mapToObj(rows::get)
                .toList();
    }

    /** What the engine answers. */
    static Batch run(Plan plan, QueryContext context) {
        List<Batch> batches = new ArrayList<>();
        PlanExecutor.open(plan, context).drain(batches::add);
        return Batch.concat(plan.types(), batches);
    }

    /** Checks a rollup's rows and types, and gives its EXPLAIN text. */
    static String check(Plan.Rollup rollup, List<Map<Expr, Object>> flatTable, QueryContext context) {

        String plan = String.join("\n", StarScan.explain(rollup, context));
        Batch actual = run(rollup, context);
        String about = rollup + " with "
                + context.parameters().stream().map(Naive::shown).toList() + "\n" + plan;
        assertThat(actual.columns().stream().map(Vector::type)).as(about).isEqualTo(rollup.types());
        List<List<Object>> found = sorted(rowsOf(actual));
        List<List<Object>> expected = sorted(answer(rollup, flatTable, context));
        assertThat(found).as(about).hasSameSizeAs(expected);
        for (int row = 0; row < found.size(); row++) {
            for (int column = 0; column < rollup.types().size(); column++) {
                Object cell = found.get(row).get(column);
                Object wanted = expected.get(row).get(column);
                if (cell instanceof Double number && wanted instanceof Double near) {
                    assertThat(number).as(about).isCloseTo(near, within(1e-9 * (1 + Math.abs(near))));
                } else {
                    assertThat(cell).as(about).isEqualTo(wanted);
                }
            }
        }
        return plan;
    }

    private static List<Expr.Literal> shown(List<Expr.Literal> values) {
        return values.subList(0, Math.min(values.size(), 10));
    }

    static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .sorted((left, right) -> Arrays.compare(left.toArray(), right.toArray(), VALUES))
                .toList();
    }

    private static List<List<Object>> answer(
            Plan.Rollup rollup, List<Map<Expr, Object>> flatTable, QueryContext context) {
        List<Map<Expr, Object>> rows = where(context.bind(rollup.filter()), flatTable);
        List<List<Object>> keys =
                tuples(rollup.keys().stream().map(context::bind).toList(), rows);
        Map<List<Object>, List<Map<Expr, Object>>> groups = new HashMap<>();
        if (rollup.keys().isEmpty()) {
            groups.put(List.of(), new ArrayList<>());
        }
        for (int row = 0; row < rows.size(); row++) {
            groups.computeIfAbsent(keys.get(row), unused -> new ArrayList<>()).add(rows.get(row));
        }
        List<List<Object>> answer = new ArrayList<>();
        groups.forEach((key, members) -> {
            List<Object> row = new ArrayList<>(key);
            rollup.calls().forEach(call -> row.add(aggregate(call.map(context::bind), members)));
            answer.add(row);
        });
        return answer;
    }

    private static Object aggregate(AggregateCall call, List<Map<Expr, Object>> group) {
        List<Map<Expr, Object>> rows = where(call.filter(), group);
        if (call.kind() == AggregateCall.Kind.INTERSECT_COUNT) {
            List<Expr> counted = call.args().subList(0, 1);
            Set<List<Object>> shared = new HashSet<>(present(counted, rows));
            call.args().stream().skip(1).forEach(set -> shared.retainAll(present(counted, where(set, rows))));
            return (long) shared.size();
        }
        List<List<Object>> tuples = present(call.args(), rows);
        if (call.distinct() || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT) {
            tuples = tuples.stream().distinct().toList();
        }
        if (call.kind() == AggregateCall.Kind.COUNT || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT) {
            return (long) tuples.size();
        }
        List<Object> values =
                tuples.stream().map(tuple -> tuple.get(0)).sorted(VALUES).toList();
        return values.isEmpty() ? null : ofValues(call, values);
    }

    private static Object ofValues(AggregateCall call, List<Object> ascending) {
        int count = ascending.size();
        if (call.kind() == AggregateCall.Kind.MIN || call.kind() == AggregateCall.Kind.MAX) {
            return ascending.get(call.kind() == AggregateCall.Kind.MIN ? 0 : count - 1);
        }
        List<BigDecimal> numbers = ascending.stream()
                .map(value -> new BigDecimal(value.toString()))
                .toList();
        BigDecimal sum = numbers.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        double mean = sum.doubleValue() / count;
        return switch (call.kind()) {
            case SUM -> call.type().isExact() ? Values.fit(sum, call.type()) : sum.doubleValue();
            case AVG -> mean;
            case VAR_POP ->
                numbers.stream()
                                .mapToDouble(number -> Math.pow(number.doubleValue() - mean, 2))
                                .sum()
                        / count;
            case PERCENTILE_APPROX -> numbers.get((count - 1) / 2).doubleValue();
            default -> throw new IllegalArgumentException(call.toString());
        };
    }

    private static List<List<Object>> present(List<Expr> args, List<Map<Expr, Object>> rows) {
        return tuples(args, rows).stream()
                .filter(tuple -> !tuple.contains(null))
                .toList();
    }
}
