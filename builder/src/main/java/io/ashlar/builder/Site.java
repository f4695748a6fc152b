package io.ashlar.builder;

import io.ashlar.builder.spark.Destination;
import io.ashlar.builder.spark.Step;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.build.BuildRequest;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * What every step of one build works with, on the driver.
 *
 * @param handle the store that is written to; in a dry run it is not the request's
 */
record Site(
        JavaSparkContext spark,
        BuildRequest request,
        StoreHandle handle,
        String staging,
        Tuning tuning,
        BuildProgress progress) {
    Star star() {
        return request.star();
    }

    String store() {
        return handle.store().location();
    }

    Destination facts() {
        return new Destination(store(), StoreHandle.space(request.project(), star().name()), staging);
    }

    Destination lookups() {
        return new Destination(store(), StoreHandle.space(request.project(), null), staging);
    }

    Step step(String name) {
        return Step.begin(progress, name);
    }

    Site reportingTo(BuildProgress other) {
        return new Site(spark, request, handle, staging, tuning, other);
    }
}
