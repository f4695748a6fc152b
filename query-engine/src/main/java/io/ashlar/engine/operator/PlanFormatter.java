package io.ashlar.engine.operator;

import com.google.common.collect.Lists;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.scan.StarScan;
import java.util.ArrayList;
import java.util.List;

/** Formats a plan for EXPLAIN. */
final class PlanFormatter {
    private PlanFormatter() {}

    static List<String> lines(Plan plan, QueryContext context) {
        List<String> lines = new ArrayList<>(describe(plan, context));
        for (Plan input : plan.inputs()) {
            lines(input, context).forEach(line -> lines.add("  " + line));
        }
        return lines;
    }

    /** One step alone. A scan has a line for each way in which it reads. */
    static List<String> describe(Plan plan, QueryContext context) {
        return plan instanceof Plan.Rollup || plan instanceof Plan.Select
                ? StarScan.explain(plan, context)
                : List.of(line(plan, context));
    }

    private static String line(Plan plan, QueryContext context) {
        if (plan instanceof Plan.Project project) {
            return "Project(" + Lists.transform(project.columns(), context::bind) + ")";
        }
        if (plan instanceof Plan.Filter filter) {
            return "Filter(" + context.bind(filter.condition()) + ")";
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return "Aggregate(keys=%s, calls=%s)"
                    .formatted(
                            Lists.transform(aggregate.keys(), context::bind),
                            Lists.transform(aggregate.calls(), call -> call.map(context::bind)));
        }
        if (plan instanceof Plan.Sort sort) {
            return line(sort, context);
        }
        if (plan instanceof Plan.Constants constants) {
            return "Values(rows=" + constants.rows().size() + ")";
        }
        return plan instanceof Plan.Executable executable ? executable.describe() : "UnionAll";
    }

    private static String line(Plan.Sort sort, QueryContext context) {
        List<String> terms = new ArrayList<>();
        for (Plan.SortKey key : sort.keys()) {
            String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
            terms.add("$" + key.column() + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() == key.descending() ? "" : nulls));
        }
        if (sort.offset() != null) {
            terms.add("offset=" + context.bind(sort.offset()));
        }
        if (sort.limit() != null) {
            terms.add("limit=" + context.bind(sort.limit()));
        }
        return (sort.keys().isEmpty() ? "Limit(" : "Sort(") + String.join(", ", terms) + ")";
    }
}
