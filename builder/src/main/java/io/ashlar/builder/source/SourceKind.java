package io.ashlar.builder.source;

import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.vector.Batch;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** One way of naming a table's rows in a model, such as {@code path}. Kinds are found by {@code ServiceLoader}. */
public interface SourceKind {
    /** The key that holds the location in a model file. */
    String kind();

    /** The chosen columns, in the source's order. */
    List<Table.Field> describe(Source source, ColumnChoice choice);

    /** Text that changes when the source does, from its metadata alone. Empty when nothing is there. */
    Optional<String> fingerprint(Source source);

    /** Every row, with exactly the table's fields. An unchanged source gives the same partitions each time. */
    JavaRDD<Batch> read(SparkSession spark, Table table);
}
