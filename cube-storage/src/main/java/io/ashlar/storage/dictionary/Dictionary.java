package io.ashlar.storage.dictionary;

import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.vector.Vector;

/** Sorted distinct values, numbered from 0, with NULL last. Pages are fetched as they are needed. Thread-safe. */
public interface Dictionary {
    DictionaryRef ref();

    /** The code of a boxed value of the dictionary's type, or as {@code Arrays.binarySearch} has it, where it would go. */
    int find(Object value);

    /** The code of each value, or -1 where the dictionary lacks it. NULL has the code {@code size}. */
    Vector encode(Vector values);

    /** The value of each code. */
    Vector decode(Vector codes);

    /** The same, but text stays codes until it is asked for, so their array must not change. */
    Vector decodeLazily(Vector codes);

    /** The values of the codes {@code [from, to)}; {@code to} may be {@code size + 1}, to end in NULL. */
    Vector values(int from, int to);
}
