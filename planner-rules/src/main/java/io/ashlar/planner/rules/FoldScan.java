package io.ashlar.planner.rules;

import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.Recursion;
import io.ashlar.planner.typing.Types;
import java.util.List;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.schema.TransientTable;

/** Reads a table. */
final class FoldScan extends FoldRule<TableScan> {
    FoldScan(Folding folding) {
        super(TableScan.class, folding);
    }

    @Override
    Plan fold(TableScan scan, List<Plan> inputs) {
        return scan.getTable().unwrap(TransientTable.class) == null
                ? folding.scan(scan.getTable())
                : new Recursion.LastRound(Types.ofFields(scan.getRowType()), List.of());
    }
}
