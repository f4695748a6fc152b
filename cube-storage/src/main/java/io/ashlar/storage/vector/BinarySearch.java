package io.ashlar.storage.vector;

import java.util.function.IntUnaryOperator;

/** Searches anything that is sorted and can be compared by position. */
public final class BinarySearch {
    private BinarySearch() {}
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
