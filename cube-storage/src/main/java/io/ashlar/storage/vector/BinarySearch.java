package io.ashlar.storage.vector;

import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Searches anything that is sorted and can be compared by position. */
public final class BinarySearch {
    private BinarySearch() {}

    /** The first position in {@code [from, to)} that passes a test which all later ones pass too, or {@code to}. */
    public static int first(int from, int to, IntPredicate test) {
        return from - 1 - find(to - from, at -> test.test(from + at) ? 1 : -1);
    }

    /** As {@code Arrays.binarySearch}; {@code order} compares the value at a position with the one sought. */
    public static int find(int size, IntUnaryOperator order) {
        int low = 0;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int sign = order.applyAsInt(middle);
            if (sign == 0) {
                return middle;
            }
            if (sign < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }
}
