package io.ashlar.builder.pipeline;

import io.ashlar.builder.api.BuildProgress;
import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.spark.PartDestination;
import io.ashlar.builder.spark.SparkStep;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.UnionRDD;
import scala.jdk.javaapi.CollectionConverters;

/**
 * What every step of one build works with, on the driver.
 *
 * @param handle the store that is written to; in a dry run it is not the request's
 */
record BuildContext(
        JavaSparkContext spark,
        BuildRequest request,
        StoreHandle handle,
        String staging,
        BuildTuning tuning,
        BuildProgress progress) {
    Star star() {
        return request.star();
    }

    String store() {
        return handle.store().location();
    }

    PartDestination facts() {
        return new PartDestination(store(), ChecksummedBlobs.space(request.project(), star().name()), staging);
    }

    PartDestination lookups() {
        return new PartDestination(store(), ChecksummedBlobs.space(request.project(), null), staging);
    }

    <T> JavaRDD<T> union(List<JavaRDD<T>> all) {
        return union(spark, all);
    }

    /** Flat, since a chain of unions as long as a year of days would overflow the stack. */
    static <T> JavaRDD<T> union(JavaSparkContext spark, List<JavaRDD<T>> all) {
        if (all.isEmpty()) {
            return spark.emptyRDD();
        }
        return new UnionRDD<>(
                        spark.sc(),
                        CollectionConverters.asScala(
                                        all.stream().map(JavaRDD::rdd).toList())
                                .toSeq(),
                        all.get(0).classTag())
                .toJavaRDD();
    }

    SparkStep step(String name) {
        return SparkStep.begin(progress, name);
    }

    BuildContext reportingTo(BuildProgress other) {
        return new BuildContext(spark, request, handle, staging, tuning, other);
    }
}
