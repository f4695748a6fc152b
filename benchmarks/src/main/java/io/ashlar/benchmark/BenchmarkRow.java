package io.ashlar.benchmark;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The benchmarks, each a row of the results, in the order that they run: builds before the queries that use them, and HBase, which never idles, last. */
enum BenchmarkRow {
    BUILD(true),
    CSV(false),
    BYTES(true),
    FULL_CUBE(false),
    SSB(true),
    THROUGHPUT(true),
    ROLLUPS(true),
    RAW(true),
    DISTINCT(true),
    TOP(true),
    MILLION(false),
    FLIGHTS(false),
    FOODMART(false),
    TPCDS(true),
    EVENTS(false),
    SPILL(false),
    TINY(false),
    FIRST_SIGHT(false),
    ADD_A_DAY(false),
    CHANGED_DAY(false),
    SEGMENTS(false),
    LAUNCH(false),
    INTERFACES(false),
    STREAM(false),
    BIG_LOOKUP(false),
    BIG_DIMENSION(false),
    BIG_DISTINCT(false),
    HBASE(true),
    SERVER(true),
    COPROCESSOR(false),
    SOAK(false);

    /** Whether a run at several scales repeats it at each, or runs it at the first only. */
    final boolean atEveryScale;

    BenchmarkRow(boolean atEveryScale) {
        this.atEveryScale = atEveryScale;
    }

    /** Those that run unless some are named. The others take minutes each, and give no figures. */
    static List<BenchmarkRow> usual() {
        return List.copyOf(EnumSet.complementOf(EnumSet.of(BIG_LOOKUP, BIG_DIMENSION, BIG_DISTINCT)));
    }

    static BenchmarkRow named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
