package io.ashlar.engine.plan;

/**
 * A guess at a plan's size, from its tables' statistics and a sample of their blocks.
 *
 * @param work about how many rows are read to make them
 */
public record RowEstimate(double rows, double work) {
    public static RowEstimate of(double rows) {
        return new RowEstimate(rows, rows);
    }

    public RowEstimate withRows(double others) {
        return new RowEstimate(others, work);
    }
}
