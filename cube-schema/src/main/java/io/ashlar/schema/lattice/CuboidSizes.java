package io.ashlar.schema.lattice;

import java.util.BitSet;
import java.util.List;

/** What the statistics say of a cube's cuboids. A cuboid is a set of positions in the cube's stored dimensions. */
public interface CuboidSizes {
    /** The rows of the flat table. */
    long facts();

    /** The distinct values of one dimension, NULL included. */
    long cardinality(int dimension);

    /** Whether each value of one dimension comes with a single value of the other, as a city does with its country. */
    boolean determines(int dimension, int other);

    /** A cheap guess at a cuboid's rows, good enough to steer a search that asks thousands of times. */
    long guessRows(BitSet cuboid);

    /** The rows of each cuboid by HyperLogLog. Each call is a pass over all the facts. */
    List<Long> countRows(List<BitSet> cuboids);

    /** The stored size of a cuboid with so many rows, measures included. */
    long bytes(BitSet cuboid, long rows);
}
