package io.ashlar.planner.rules;

import io.ashlar.engine.operator.RecursionOperator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.types.CalciteTypes;
import java.util.List;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.schema.TransientTable;

/** Reads a table. */
final class FoldScan extends FoldRule<TableScan> {
    FoldScan(RuleRunner runner) {
        super(TableScan.class, runner);
    }

    @Override
    Plan fold(TableScan scan, List<Plan> inputs) {
        return scan.getTable().unwrap(TransientTable.class) == null
                ? runner.scan(scan.getTable())
                : new RecursionOperator.LastRound(CalciteTypes.ofFields(scan.getRowType()));
    }
}
