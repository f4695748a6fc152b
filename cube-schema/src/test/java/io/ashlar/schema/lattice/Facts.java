package io.ashlar.schema.lattice;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Rows of codes, sized exactly, with guesses that are off by a chosen factor. */
final class Facts implements CuboidSizes {
    final int[][] columns;
    double guessError = 1;
    int passes;
    int guesses;
    private final Map<BitSet, Long> counts = new HashMap<>();

    Facts(int[]... columns) {
        this.columns = columns;
    }

    static Facts random(Random random, int rows, int... cardinalities) {
        return new Facts(IntStream.of(cardinalities)
                .mapToObj(bound -> random.ints(rows, 0, bound).toArray())
                .toArray(int[][]::new));
    }

    @Override
    public long facts() {
        return columns[0].length;
    }

    @Override
    public long cardinality(int dimension) {
        return rows(Cubes.set(dimension));
    }

    @Override
    public boolean determines(int dimension, int other) {
        return rows(Cubes.set(dimension, other)) == cardinality(dimension);
    }

    @Override
    public long guessRows(BitSet cuboid) {
        guesses++;
        return (long) (rows(cuboid) * guessError);
    }

    @Override
    public List<Long> countRows(List<BitSet> cuboids) {
        passes++;
        return cuboids.stream().map(this::rows).toList();
    }

    @Override
    public long bytes(BitSet cuboid, long rows) {
        return rows * (8 + cuboid.cardinality());
    }

    long rows(BitSet cuboid) {
        return counts.computeIfAbsent((BitSet) cuboid.clone(), unused -> {
            long[] hashes = new long[(int) facts()];
            cuboid.stream()
                    .forEach(column ->
                            Arrays.setAll(hashes, row -> (hashes[row] + columns[column][row]) * 0x9E3779B97F4A7C15L));
            Arrays.sort(hashes);
            return IntStream.range(0, hashes.length)
                    .filter(row -> row == 0 || hashes[row] != hashes[row - 1])
                    .count();
        });
    }
}
