package io.ashlar.benchmark;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code ./ashlar benchmark} runs. */
@Command(
        name = "ashlar benchmark",
        sortOptions = false,
        description = "Measures Ashlar and its peers in one run, checks the answers, and prints the ratios.")
public final class BenchmarkMain implements Callable<Integer> {
    @Option(
            names = "--scale",
            split = ",",
            paramLabel = "N",
            description = "Scale factors from 0.01 to 300; 1, the default, is six million facts.")
    private List<BigDecimal> scales = List.of(BigDecimal.ONE);

    @Option(names = "--only", split = ",", paramLabel = "ROW", description = "Some of: ${COMPLETION-CANDIDATES}.")
    private List<BenchmarkRow> only = BenchmarkRow.usual();

    @Option(names = "--skip", split = ",", paramLabel = "ROW", description = "Rows to leave out.")
    private List<BenchmarkRow> skipped = List.of();

    @Option(names = "--short", description = "Times for a third as long, without Pinot, Spark SQL and DuckDB's build.")
    private boolean brief;

    @Option(names = "--without-pinot", description = "Leaves Pinot out. Its published figures stay as they are.")
    private boolean withoutPinot;

    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "QUERY",
            description = "Runs only these of tpcds, events or spill, such as Q4,Q72.")
    private List<String> queries = List.of();

    @Option(names = "--dir", description = "Keeps data and stores for later runs. The default is target/benchmark.")
    private Path dir = Checkout.HOME.resolve("target/benchmark");

    @Option(names = "--prepare", description = "Makes the data and stores that the rows need, and times nothing.")
    private boolean prepare;

    @Option(names = "--rebuild", description = "Builds Ashlar's stores anew, even if an earlier run left them.")
    private boolean rebuild;

    @Option(
            names = "--jvm",
            paramLabel = "OPTION",
            description = "An option for the JVM that runs Ashlar's queries, such as a profiler's.")
    private List<String> jvmOptions = List.of();

    @Option(
            names = "--publish",
            description = "Writes each row's latest figures, short runs apart, to docs/performance.md.")
    private boolean publish;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private final Path kept = Checkout.HOME.resolve("target/benchmark-results.json");
    private final List<String> failures = new ArrayList<>();
    private BenchmarkResults results = new BenchmarkResults(List.of());

    private BenchmarkMain() {}

    public static void main(String[] args) {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
        System.exit(new CommandLine(new BenchmarkMain()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (scales.stream().anyMatch(scale -> scale.doubleValue() < 0.01 || scale.doubleValue() > 300)) {
            System.err.println("--scale must be from 0.01 to 300.");
            return CommandLine.ExitCode.USAGE;
        }
        Set<BenchmarkRow> rows = EnumSet.copyOf(only);
        skipped.forEach(rows::remove);
        try (Workspace workspace = new Workspace(dir)) {
            for (BigDecimal scale : scales) {
                try (BenchmarkContext context = new BenchmarkContext(
                                workspace,
                                scale.stripTrailingZeros(),
                                new BenchmarkContext.Settings(
                                        brief, prepare, rebuild, !withoutPinot, queries, jvmOptions));
                        SsbBenchmarks ssb = new SsbBenchmarks(context);
                        HBaseBenchmarks hbase = new HBaseBenchmarks(context)) {
                    for (BenchmarkRow row : rows) {
                        measure(row, context, task(row, context, ssb, hbase));
                    }
                }
                rows.removeIf(row -> !row.atEveryScale);
            }
        }
        if (!prepare) {
            System.out.print(MarkdownTables.byQuery(results.figures()) + results.summary());
        }
        failures.forEach(System.out::println);
        if (publish) {
            Path published = Checkout.HOME.resolve("docs/performance.json");
            BenchmarkResults all = BenchmarkResults.read(published).with(BenchmarkResults.read(kept));
            all.write(published);
            all.publish(Checkout.HOME.resolve("docs/performance.md"));
        }
        return failures.isEmpty() ? 0 : 1;
    }

    private static Workspace.Task task(
            BenchmarkRow row, BenchmarkContext context, SsbBenchmarks ssb, HBaseBenchmarks hbase) {
        BuildBenchmarks builds = new BuildBenchmarks(context);
        QueryBenchmarks queries = new QueryBenchmarks(context);
        return switch (row) {
            case BUILD -> builds::ssb;
            case CSV -> builds::fromCsv;
            case BYTES -> builds::bytes;
            case FULL_CUBE -> builds::fullCube;
            case SSB -> ssb::local;
            case THROUGHPUT -> ssb::throughput;
            case ROLLUPS -> queries::rollUps;
            case RAW -> queries::rawRows;
            case DISTINCT -> queries::distinct;
            case TOP -> queries::top;
            case MILLION -> queries::millionRows;
            case FLIGHTS -> queries::flights;
            case FOODMART -> queries::foodMart;
            case TPCDS -> new SuiteBenchmarks(context)::tpcds;
            case EVENTS -> new SuiteBenchmarks(context)::events;
            case SPILL -> new SpillBenchmarks(context)::run;
            case TINY -> queries::tiny;
            case FIRST_SIGHT -> queries::firstSight;
            case ADD_A_DAY -> new SegmentBenchmarks(context)::addADay;
            case CHANGED_DAY -> new DatabaseBenchmarks(context)::changedDay;
            case SEGMENTS -> new SegmentBenchmarks(context)::manySegments;
            case LAUNCH -> ssb::launch;
            case INTERFACES -> new InterfaceBenchmarks(context)::run;
            case STREAM -> new StreamBenchmarks(context)::run;
            case BIG_LOOKUP, BIG_DIMENSION, BIG_DISTINCT ->
                () -> new ScaleBenchmarks(context).hold(row.toString().replace('-', '_'));
            case HBASE -> () -> ssb.onHBase(hbase);
            case SERVER -> () -> ssb.throughServer(hbase);
            case COPROCESSOR -> hbase::coprocessor;
            case SOAK -> new SoakBenchmark(context)::run;
        };
    }

    /** A row that fails keeps the figures that it had already checked, and the run goes on. */
    private void measure(BenchmarkRow row, BenchmarkContext context, Workspace.Task task) throws IOException {
        String scale = context.scale.toPlainString();
        System.err.printf("%s, scale %s%n", row, scale);
        context.startRow(row.toString());
        try {
            System.err.printf(Locale.ROOT, "  The row took %.0f s%n", Workspace.seconds(task));
        } catch (Exception e) {
            failures.add("FAILED: %s at scale %s: %s".formatted(row, scale, e));
            System.err.println(Iterables.getLast(failures));
        }
        results = results.with(row.toString(), scale, context.figures());
        if (!brief && !prepare && queries.isEmpty()) {
            BenchmarkResults.read(kept)
                    .with(row.toString(), scale, context.figures())
                    .write(kept);
        }
    }
}
