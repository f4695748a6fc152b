package io.ashlar.schema.lattice;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Any number of facts, by arithmetic: dimensions are independent and uniform, except that each may have a parent. */
final class UniformFacts implements CuboidSizes {
    final Map<Integer, Integer> parents = new HashMap<>();
    int guesses;
    int counted;
    private final long facts;
    private final long[] cardinalities;

    UniformFacts(long facts, long... cardinalities) {
        this.facts = facts;
        this.cardinalities = cardinalities;
    }

    @Override
    public long facts() {
        return facts;
    }

    @Override
    public long cardinality(int dimension) {
        return cardinalities[dimension];
    }

    @Override
    public boolean determines(int dimension, int other) {
        Integer parent = parents.get(dimension);
        return parent != null && (parent == other || determines(parent, other));
    }

    @Override
    public long guessRows(BitSet cuboid) {
        guesses++;
        return rows(cuboid);
    }

    @Override
    public List<Long> countRows(List<BitSet> cuboids) {
        counted += cuboids.size();
        return cuboids.stream().map(this::rows).toList();
    }

    @Override
    public long bytes(BitSet cuboid, long rows) {
        return rows * (8 + cuboid.cardinality());
    }

    long rows(BitSet cuboid) {
        double cells = cuboid.stream()
                .filter(dimension -> cuboid.stream().noneMatch(finer -> determines(finer, dimension)))
                .mapToDouble(dimension -> (double) cardinalities[dimension])
                .reduce(1, (left, right) -> left * right);
        return Math.round(-cells * Math.expm1(-facts / cells));
    }
}
