package io.ashlar.builder;

import io.ashlar.builder.flat.Flattening;
import io.ashlar.builder.source.Sources;
import io.ashlar.builder.spark.Step;
import io.ashlar.builder.spark.StoredRows;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.build.BuildRequest;
import io.ashlar.storage.build.BuildResult;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Project;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.vector.Batch;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** Builds segments and lookup snapshots with Spark. It writes and loads data, and commits nothing. */
public final class Pipeline {
    private final SparkSession spark;
    private final Site site;
    private final Project before;
    private final DistinctDictionaries distinct;
    private final List<SegmentBuild.Built> built = new ArrayList<>();

    private Pipeline(SparkSession spark, Site site, Project before) {
        this.spark = spark;
        this.site = site;
        this.before = before;
        this.distinct = new DistinctDictionaries(
                site.request().dryRun() ? List.of() : site.request().distinctDictionaries());
    }

    /** Stages files in this machine's temporary folder, or under the Hadoop URL in {@code spark.ashlar.staging}. */
    public static BuildResult build(SparkSession spark, BuildRequest request, BuildProgress progress) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        String parent = context.getConf()
                .get(
                        "spark.ashlar.staging",
                        FileUtils.getTempDirectory().toURI().toString());
        Path staging = new Path(parent, "ashlar-staging-" + UUID.randomUUID());
        try {
            return build(spark, request, progress, staging.toString(), Tuning.of(context, request.settings()));
        } finally {
            discard(staging, context);
        }
    }

    /** {@code staging} is a folder, as a Hadoop URL, that every task can write to and that the caller deletes. */
    public static BuildResult build(
            SparkSession spark, BuildRequest request, BuildProgress progress, String staging, Tuning tuning) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        File scratch = new File(FileUtils.getTempDirectory(), "ashlar-dry-run-" + UUID.randomUUID());
        // A dry run needs dictionaries and snapshots too. A cluster's tasks cannot reach a scratch store, so there they
        // go unreferenced to the real one, for clean-up to delete.
        String written = request.dryRun() && context.isLocal() ? scratch.getPath() : request.store();
        try (StoreHandle stored = StoreHandle.open(request.store());
                StoreHandle handle = StoreHandle.openOrCreate(written)) {
            Site site = new Site(context, request, handle, staging, tuning, progress);
            BuildResult result =
                    new Pipeline(spark, site, stored.catalog(request.project()).current()).run();
            return request.dryRun()
                    ? new BuildResult(List.of(), result.lookups(), request.distinctDictionaries(), result.plans())
                    : result;
        } catch (Exception e) {
            throw Step.failure(e);
        } finally {
            FileUtils.deleteQuietly(scratch);
        }
    }

    private static void discard(Path staging, JavaSparkContext context) {
        try {
            staging.getFileSystem(context.hadoopConfiguration()).delete(staging, true);
        } catch (IOException e) {
            LoggerFactory.getLogger(Pipeline.class).warn("Could not delete {}", staging, e);
        }
    }

    private BuildResult run() {
        BuildRequest request = site.request();
        List<Lookup> lookups = new LookupSnapshots(spark, site, before).take();
        Flattening flattening = new Flattening(site.store(), request.star(), lookups, List.of(), List.of());
        if (!request.read().isEmpty()) {
            read(flattening);
        }
        request.recube().forEach(segment -> built.add(recube(flattening, segment)));

        List<Segment> segments = built.stream().map(SegmentBuild.Built::segment).toList();
        if (!request.dryRun() && !segments.isEmpty()) {
            Step loading = site.step("Loading");
            site.facts()
                    .load(
                            site.handle(),
                            built.stream()
                                    .flatMap(each -> each.newParts().stream())
                                    .toList());
            loading.done();
        }
        return new BuildResult(
                segments,
                lookups,
                distinct.all(),
                built.stream().map(SegmentBuild.Built::plan).toList());
    }

    private void read(Flattening flattening) {
        Table fact = site.star().fact();
        String print = Sources.fingerprint(fact.source()).orElse("");
        List<PartitionRange> ranges = site.request().read();
        List<JavaRDD<Batch>> facts = FactRanges.split(site, flattening, Sources.read(spark, fact), ranges);
        for (int i = 0; i < ranges.size(); i++) {
            Manifest manifest = new Manifest(flattening, ranges.get(i), print);
            built.add(new SegmentBuild(nextSite(), flattening, distinct, manifest, Reuse.NOTHING).build(facts.get(i)));
        }
    }

    private SegmentBuild.Built recube(Flattening flattening, Segment segment) {
        Star star = site.star();
        Reuse reuse = Reuse.of(
                segment,
                flattening,
                before.model(star.name()).map(ModelState::star).orElse(star));
        Manifest manifest = new Manifest(flattening, segment.range(), segment.sourcePrint());
        if (segment.rows() == 0) {
            return new SegmentBuild(nextSite(), flattening, distinct, manifest, Reuse.NOTHING)
                    .build(site.spark().emptyRDD());
        }
        if (segment.raw() == null && !star.rawRows()) {
            return new RollupBuild(nextSite(), segment, manifest, reuse).build();
        }
        JavaRDD<Batch> facts = StoredRows.values(site.spark(), site.request().store(), segment, star.factColumns())
                .orElseThrow(() -> Reuse.mustRead(star, segment.range(), "not every column of its facts is stored"));
        return new SegmentBuild(nextSite(), flattening, distinct, manifest, reuse).build(facts);
    }

    /** Where there are several segments, steps say which one they are on. */
    private Site nextSite() {
        int segments = site.request().read().size() + site.request().recube().size();
        String which = segments == 1 ? "" : " (segment %s of %s)".formatted(built.size() + 1, segments);
        return site.reportingTo((step, fraction) -> site.progress().report(step + which, fraction));
    }
}
