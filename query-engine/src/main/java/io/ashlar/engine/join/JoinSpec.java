package io.ashlar.engine.join;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * One hash join as it runs. Its expressions are bound, and read the probe side's columns and then the build side's.
 *
 * @param probeGuard what a probe row must meet to have any match
 * @param residual what a pair with equal keys must also meet
 * @param outputs the columns of the pair that are kept
 */
record JoinSpec(
        Mode mode,
        List<SqlType> probeTypes,
        List<SqlType> buildTypes,
        List<JoinEquality> keys,
        Expr probeGuard,
        Expr residual,
        List<Integer> outputs) {

    enum Mode {
        INNER,
        /** Also gives the probe rows that have no match. */
        PROBE_OUTER,
        BUILD_OUTER,
        FULL,
        /** As PROBE_OUTER, with only the first match. */
        FIRST,
        /** As PROBE_OUTER, and a second match is an error. */
        SINGLE;

        boolean keepsProbeRows() {
            return this != INNER && this != BUILD_OUTER;
        }

        boolean keepsBuildRows() {
            return this == BUILD_OUTER || this == FULL;
        }
    }

    static JoinSpec of(
            Mode mode, List<SqlType> probeTypes, List<SqlType> buildTypes, List<Expr> terms, List<Integer> outputs) {
        List<JoinEquality> keys = new ArrayList<>();
        List<Expr> others = new ArrayList<>();
        for (Expr term : terms) {
            JoinEquality.of(term, probeTypes.size()).ifPresentOrElse(keys::add, () -> others.add(term));
        }
        List<Expr> guards = others.stream()
                .filter(term -> InputExprs.within(term, 0, probeTypes.size()) && !ExprCanonicalizer.mayFail(term))
                .toList();
        others.removeAll(guards);
        return new JoinSpec(mode, probeTypes, buildTypes, keys, Exprs.and(guards), Exprs.and(others), outputs);
    }

    List<Vector> probeKeys(Batch probe) {
        return List.copyOf(Lists.transform(keys, key -> key.comparable(Evaluator.evaluate(key.left(), probe))));
    }

    List<Vector> buildKeys(Batch build) {
        return List.copyOf(Lists.transform(
                keys,
                key -> key.comparable(Evaluator.evaluate(InputExprs.shift(key.right(), -probeTypes.size()), build))));
    }

    /** The output of probe rows that found no match. */
    Batch withoutBuild(Batch probe) {
        return Batches.beside(probe, Batches.nulls(buildTypes, probe.size())).select(outputs);
    }

    Batch withoutProbe(Batch build) {
        return Batches.beside(Batches.nulls(probeTypes, build.size()), build).select(outputs);
    }
}
