package io.ashlar.schema.lattice;

import com.google.common.collect.Iterables;
import io.ashlar.schema.star.Demand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds cuboids for every demand. The heaviest get one that is made for them, which they share only when that costs
 * next to nothing. Past a limit, the rest are gathered into a few wider cuboids.
 */
final class DemandCover {
    static final int MOST_TAILORED = 96;
    static final int MOST_GATHERED = 32;

    /** The tailored cuboids, and the gathered ones, each hold in all about so many times the rows of the facts. */
    private static final int TAILORED_TIMES_FACTS = 8;

    private static final int GATHERED_TIMES_FACTS = 2;
    /** Rows that take less time to read than a query takes to start. */
    private static final int FEW_ROWS = 500;

    private static final double TOLERANCE = 1.25;
    /** With more needs than this, a cuboid's order is settled. */
    private static final int MOST_CONSULTED = 12;

    private record Tailored(List<Integer> order, BitSet dimensions, List<Need> needs) {
        Tailored(List<Integer> order, List<Need> needs) {
            this(order, Dimensions.setOf(order), needs);
        }
    }

    private final Estimates estimates;
    private final List<Tailored> required;
    private final List<Tailored> tailored = new ArrayList<>();
    private final List<BitSet> gathered = new ArrayList<>();
    private final BitSet remainder = new BitSet();

    private DemandCover(Estimates estimates, List<List<Integer>> required) {
        this.estimates = estimates;
        this.required = required.stream()
                .map(order -> new Tailored(order, new ArrayList<>()))
                .toList();
    }

    /** The cuboids to add to the required ones, each in its rowkey order. */
    static List<List<Integer>> of(
            List<Demand> demands, List<List<Integer>> required, Dimensions dimensions, Estimates estimates) {
        Map<Need, Long> weights = new LinkedHashMap<>();
        demands.forEach(demand -> weights.merge(Need.of(demand, dimensions), demand.weight(), Long::sum));
        DemandCover cover = new DemandCover(estimates, required);
        weights.entrySet().stream()
                .sorted(Map.Entry.<Need, Long>comparingByValue().reversed())
                .forEachOrdered(entry -> cover.serve(entry.getKey()));
        if (!cover.remainder.isEmpty()) {
            cover.gathered.add(cover.remainder);
        }
        return Stream.concat(
                        cover.tailored.stream().map(Tailored::order),
                        cover.gathered.stream().map(cuboid -> Rowkeys.defaultOrder(cuboid, estimates)))
                .toList();
    }

    private void serve(Need need) {
        boolean hasRoom = tailored.size() < MOST_TAILORED
                && gathered.isEmpty()
                && remainder.isEmpty()
                && tailored.stream()
                                .mapToLong(cuboid -> Math.max(0, estimates.rows(cuboid.dimensions) - FEW_ROWS))
                                .sum()
                        <= TAILORED_TIMES_FACTS * estimates.facts();
        for (Tailored cuboid : Iterables.concat(required, tailored)) {
            if (Dimensions.covers(cuboid.dimensions, need.all()) && (!hasRoom || servesWell(cuboid, need))) {
                cuboid.needs.add(need);
                return;
            }
        }
        if (!hasRoom) {
            gather(need.all());
        } else if (!share(need)) {
            tailored.add(tailor(List.of(need)));
        }
    }

    /** Widens or reorders a cuboid for one more need, if none suffers and it stays smaller than the two apart. */
    private boolean share(Need need) {
        for (int i = 0; i < tailored.size(); i++) {
            Tailored cuboid = tailored.get(i);
            BitSet both = Dimensions.union(cuboid.dimensions, need.all());
            long apart = estimates.rows(cuboid.dimensions) + estimates.rows(need.all());
            long mostApart = estimates.mostRows(cuboid.dimensions) + estimates.mostRows(need.all());
            if (cuboid.needs.size() < MOST_CONSULTED
                    && estimates.mostRows(both) <= mostApart
                    && estimates.rows(both) <= apart) {
                Tailored shared = tailor(
                        Stream.concat(cuboid.needs.stream(), Stream.of(need)).toList());
                if (shared.needs.stream().allMatch(member -> servesWell(shared, member))) {
                    tailored.set(i, shared);
                    return true;
                }
            }
        }
        return false;
    }

    private Tailored tailor(List<Need> needs) {
        return new Tailored(Need.bestOrder(needs, estimates), new ArrayList<>(needs));
    }

    private boolean servesWell(Tailored cuboid, Need need) {
        double atBest = need.rowsRead(Need.bestOrder(List.of(need), estimates), estimates.rows(need.all()), estimates);
        return need.rowsRead(cuboid.order, estimates.rows(cuboid.dimensions), estimates)
                <= TOLERANCE * atBest + FEW_ROWS;
    }

    /** Adds dimensions to the cuboid that grows least by them, or starts one. What fits nowhere joins the remainder. */
    private void gather(BitSet dimensions) {
        long limit = Math.max(FEW_ROWS, GATHERED_TIMES_FACTS * estimates.facts() / MOST_GATHERED);
        long own = estimates.mostRows(dimensions);
        boolean mayStart = gathered.size() < MOST_GATHERED - 1 && own <= limit;
        long leastGrowth = mayStart ? own + FEW_ROWS : Long.MAX_VALUE;
        int best = -1;
        for (int i = 0; i < gathered.size(); i++) {
            long rows = estimates.mostRows(Dimensions.union(gathered.get(i), dimensions));
            long growth = rows - estimates.mostRows(gathered.get(i));
            if (rows <= limit && growth < leastGrowth) {
                best = i;
                leastGrowth = growth;
            }
        }
        if (best >= 0) {
            gathered.set(best, Dimensions.union(gathered.get(best), dimensions));
        } else if (mayStart) {
            gathered.add(dimensions);
        } else {
            remainder.or(dimensions);
        }
    }
}
