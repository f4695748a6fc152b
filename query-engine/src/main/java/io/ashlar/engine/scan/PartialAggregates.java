package io.ashlar.engine.scan;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.vector.Batch;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A rollup's groups in pieces, as keys and states.
 *
 * @param keys how to group them again
 * @param disjoint whether no group is in two pieces, so that nothing is left to merge
 * @param finish turns merged pieces into the rollup's columns
 */
public record PartialAggregates(
        Pipeline pieces,
        List<GroupKey> keys,
        List<AggregateSpec> specs,
        boolean disjoint,
        UnaryOperator<Batch> finish) {}
