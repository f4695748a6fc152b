package io.ashlar.builder.pipeline;

import io.ashlar.builder.api.BuildProgress;
import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.api.Erasure;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.builder.flat.FlatTableSpec;
import io.ashlar.builder.spark.SparkStep;
import io.ashlar.builder.spark.StoredRowsReader;
import io.ashlar.builder.table.SourceRegistry;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.vector.Batch;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** Builds segments and lookup snapshots with Spark. It writes and loads data, and commits nothing. */
public final class BuildPipeline {
    private final SparkSession spark;
    private final BuildContext context;
    private final Project before;
    private final DistinctDictionaries distinct;
    private final List<SegmentBuild.Built> built = new ArrayList<>();

    private BuildPipeline(SparkSession spark, BuildContext context, Project before) {
        this.spark = spark;
        this.context = context;
        this.before = before;
        this.distinct = new DistinctDictionaries(
                context.request().dryRun() ? List.of() : context.request().distinctDictionaries());
    }

    /** Stages files in this machine's temporary folder, or under the Hadoop URL in {@code spark.ashlar.staging}. */
    public static BuildResult build(SparkSession spark, BuildRequest request, BuildProgress progress) {
        JavaSparkContext sparkContext = JavaSparkContext.fromSparkContext(spark.sparkContext());
        String parent = sparkContext
                .getConf()
                .get(
                        "spark.ashlar.staging",
                        FileUtils.getTempDirectory().toURI().toString());
        Path staging = new Path(parent, "ashlar-staging-" + UUID.randomUUID());
        try {
            return build(
                    spark, request, progress, staging.toString(), BuildTuning.of(sparkContext, request.settings()));
        } finally {
            discard(staging, sparkContext);
        }
    }

    /** {@code staging} is a folder, as a Hadoop URL, that every task can write to and that the caller deletes. */
    public static BuildResult build(
            SparkSession spark, BuildRequest request, BuildProgress progress, String staging, BuildTuning tuning) {
        JavaSparkContext sparkContext = JavaSparkContext.fromSparkContext(spark.sparkContext());
        File scratch = new File(FileUtils.getTempDirectory(), "ashlar-dry-run-" + UUID.randomUUID());
        // A dry run needs dictionaries and snapshots too. A cluster's tasks cannot reach a scratch store, so there they
        // go unreferenced to the real one, for clean-up to delete.
        String written = request.dryRun() && sparkContext.isLocal() ? scratch.getPath() : request.store();
        try (StoreHandle stored = StoreHandle.open(request.store());
                StoreHandle handle = StoreHandle.openOrCreate(written)) {
            BuildContext context = new BuildContext(sparkContext, request, handle, staging, tuning, progress);
            BuildResult result = new BuildPipeline(
                            spark, context, stored.catalog(request.project()).current())
                    .run();
            return request.dryRun()
                    ? new BuildResult(List.of(), result.lookups(), request.distinctDictionaries(), result.plans())
                    : result;
        } catch (Exception e) {
            throw SparkStep.failure(e);
        } finally {
            FileUtils.deleteQuietly(scratch);
        }
    }

    private static void discard(Path staging, JavaSparkContext sparkContext) {
        try {
            staging.getFileSystem(sparkContext.hadoopConfiguration()).delete(staging, true);
        } catch (IOException e) {
            LoggerFactory.getLogger(BuildPipeline.class).warn("Could not delete {}", staging, e);
        }
    }

    /** What replaces stored segments is made first, since nothing can be committed without it. */
    private BuildResult run() {
        BuildRequest request = context.request();
        List<LookupSnapshot> lookups = new LookupSnapshotBuild(spark, context, before).take();
        if (!request.dryRun() && segments() > 0 && !request.lookups().containsAll(lookups)) {
            context.progress().built(result(List.of(), lookups));
        }
        FlatTableSpec flatSpec = new FlatTableSpec(context.store(), request.star(), lookups, List.of(), List.of());
        List<JavaRDD<Batch>> fresh = read(flatSpec);
        int whole = request.read().size();
        request.recube().forEach(segment -> store(recube(flatSpec, segment), lookups));
        Iterator<JavaRDD<Batch>> patches = fresh.listIterator(whole);
        request.rewrites().forEach(rewrite -> store(rewrite(flatSpec, rewrite, patches), lookups));
        // A survey's caller knows better what each range came from.
        String fingerprint = whole == 0 || request.parts() != null
                ? ""
                : SourceRegistry.fingerprint(context.star().fact().source()).orElse("");
        for (int i = 0; i < whole; i++) {
            SegmentManifestBuilder manifest =
                    new SegmentManifestBuilder(flatSpec, request.read().get(i), SegmentSource.whole("", fingerprint));
            store(
                    new SegmentBuild(nextContext(), flatSpec, distinct, manifest, ReusableCuboids.NOTHING)
                            .build(fresh.get(i)),
                    lookups);
        }
        Collections.rotate(built, whole);
        return result(built, lookups);
    }

    private void store(SegmentBuild.Built segment, List<LookupSnapshot> lookups) {
        if (!context.request().dryRun()) {
            SparkStep loading = nextContext().step("Loading");
            context.facts().load(context.handle(), segment.newParts());
            loading.done();
            if (built.size() + 1 < segments()) {
                context.progress().built(result(List.of(segment), lookups));
            }
        }
        built.add(segment);
    }

    private BuildResult result(List<SegmentBuild.Built> segments, List<LookupSnapshot> lookups) {
        return new BuildResult(
                segments.stream().map(SegmentBuild.Built::segment).toList(),
                lookups,
                distinct.all(),
                segments.stream().map(SegmentBuild.Built::plan).toList());
    }

    /** The facts of each of the request's source ranges. */
    private List<JavaRDD<Batch>> read(FlatTableSpec flatSpec) {
        List<PartitionRange> ranges = context.request().sourceRanges();
        List<String> parts = context.request().parts();
        Predicate<String> chosen = parts == null ? part -> true : Set.copyOf(parts)::contains;
        return ranges.isEmpty()
                ? List.of()
                : FactsByRange.split(
                        context, flatSpec, SourceRegistry.read(spark, context.star(), ranges, chosen), ranges);
    }

    /** Raw rows are cubed as one segment's would be, so a merged segment is as good as one that was built whole. */
    private SegmentBuild.Built rewrite(
            FlatTableSpec flatSpec, SegmentRewrite rewrite, Iterator<JavaRDD<Batch>> patches) {
        SegmentManifestBuilder manifest = new SegmentManifestBuilder(flatSpec, rewrite.range(), SegmentSource.NONE);
        List<Segment> stored =
                rewrite.stored().stream().filter(segment -> segment.rows() > 0).toList();
        if (stored.stream().anyMatch(segment -> segment.raw() == null)) {
            return new CuboidMergeBuild(nextContext(), stored, manifest).build();
        }
        JavaRDD<Batch> old = StoredRowsReader.together(
                context.spark(),
                context.union(stored.stream()
                        .map(segment -> StoredFacts.read(context, segment, rewrite.replaced()))
                        .toList()),
                stored.stream()
                        .flatMap(segment -> Stream.ofNullable(segment.raw()))
                        .toList());
        Erasure erasure = context.request().erasure();
        List<JavaRDD<Batch>> facts = new ArrayList<>(List.of(erasure == null ? old : ErasedRows.without(old, erasure)));
        rewrite.read().forEach(range -> facts.add(patches.next()));
        SegmentBuild build = new SegmentBuild(nextContext(), flatSpec, distinct, manifest, ReusableCuboids.NOTHING);
        // A segment on its own may be made again because its values are numbered anew.
        return facts.size() == 1 && rewrite.stored().size() > 1
                ? build.merge(facts.get(0), stored)
                : build.build(context.union(facts));
    }

    private SegmentBuild.Built recube(FlatTableSpec flatSpec, Segment segment) {
        Star star = context.star();
        ReusableCuboids reusable = StoredFacts.mergesColumns(star, segment)
                ? ReusableCuboids.NOTHING
                : ReusableCuboids.of(
                        segment,
                        flatSpec,
                        before.model(star.name()).map(ModelState::star).orElse(star));
        SegmentManifestBuilder manifest = new SegmentManifestBuilder(flatSpec, segment.range(), segment.source());
        if (segment.rows() == 0) {
            return new SegmentBuild(nextContext(), flatSpec, distinct, manifest, ReusableCuboids.NOTHING)
                    .build(context.spark().emptyRDD());
        }
        if (segment.raw() == null && !star.rawRows()) {
            return new CuboidRollupBuild(nextContext(), segment, manifest, reusable).build();
        }
        return new SegmentBuild(nextContext(), flatSpec, distinct, manifest, reusable)
                .build(StoredFacts.read(context, segment, PartitionSet.NONE));
    }

    private int segments() {
        return context.request().read().size()
                + context.request().recube().size()
                + context.request().rewrites().size();
    }

    /** Where there are several segments, steps say which one they are on. */
    private BuildContext nextContext() {
        int segments = segments();
        String which = segments == 1 ? "" : " (segment %s of %s)".formatted(built.size() + 1, segments);
        return context.reportingTo((step, fraction) -> context.progress().report(step + which, fraction));
    }
}
