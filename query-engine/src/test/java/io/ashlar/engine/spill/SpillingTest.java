package io.ashlar.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryMeter;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.ordered.RowAggregateOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.window.WindowFunction;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However a query that spills ends, it leaves no file open and no memory held. */
class SpillingTest {
    private static final String DIRECTORY = "ashlar.spill.directory";
    private static final String MAX_BYTES = "ashlar.spill.maxBytes";
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");
    private static final int ROWS = 20_000;
    private static final MemoryTable TABLE =
            MemoryTable.of(ROWS, row -> new Object[] {row * 7919L % ROWS, (long) row}, SqlType.BIGINT, SqlType.BIGINT);
    private static final Expr KEY = TABLE.column(0);
    private static final List<Plan.SortKey> ORDER = List.of(new Plan.SortKey(0, false, false));
    private static final Plan SCAN = TABLE.scan();

    @TempDir
    Path folder;

    private final MemoryMeter memory = new MemoryMeter(MemoryLimit.TIGHT);

    /** Each gives as many rows as it reads, with the keys first. */
    private enum Step {
        SORT,
        JOIN,
        GROUP,
        WINDOW,
        MEDIAN;

        Plan over(Plan input) {
            return switch (this) {
                case SORT -> new Plan.Sort(input, ORDER, null, null);
                case JOIN ->
                    new HashJoinOperator(
                            HashJoinOperator.Kind.FULL,
                            input,
                            SCAN,
                            Exprs.predicate(Op.EQUAL, KEY, InputExprs.shift(KEY, 2)));
                case GROUP -> new Plan.Aggregate(input, InputExprs.of(input), List.of());
                case WINDOW ->
                    WindowOperator.over(
                            input,
                            List.of(),
                            new WindowFunction(
                                    new RowAggregateCall(
                                            "SUM",
                                            List.of(KEY),
                                            false,
                                            Expr.Literal.TRUE,
                                            List.of(KEY),
                                            ORDER,
                                            KEY.type().sumType()),
                                    new WindowFunction.Frame(
                                            true,
                                            TypedExprs.integer(-99),
                                            TypedExprs.integer(0),
                                            WindowFunction.Exclusion.NO_OTHER),
                                    false));
                case MEDIAN ->
                    new RowAggregateOperator(
                            input,
                            List.of(KEY),
                            List.of(new RowAggregateCall(
                                    "MEDIAN",
                                    List.of(TABLE.column(1)),
                                    false,
                                    Expr.Literal.TRUE,
                                    List.of(),
                                    List.of(),
                                    SqlType.DOUBLE)),
                            TypedExprs.integer(1));
            };
        }
    }

    @BeforeEach
    void spillToTheFolder() {
        System.setProperty(DIRECTORY, folder.toString());
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        System.clearProperty(DIRECTORY);
        System.clearProperty(MAX_BYTES);
        assertThat(memory.held()).as("memory").isZero();
        assertThat(folder).isEmptyDirectory();
        assertThat(openFiles()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs(OS.LINUX)
    void aFileIsPrivateAndHasNoNameUntilItsCursorIsClosed(Step step) throws IOException {
        try (Cursor<Batch> rows = PlanExecutor.open(step.over(SCAN), memory.context())) {
            assertThat(rows.next()).isNotNull();
            assertThat(folder).isEmptyDirectory();
            assertThat(openFiles())
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file))
                            .isEqualTo(PosixFilePermissions.fromString("rw-------")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void readingToTheEndIsEnough(Step step) {
        Cursor<Batch> rows = PlanExecutor.open(step.over(SCAN), memory.context());
        assertThat(Stream.generate(rows::next)
                        .takeWhile(Objects::nonNull)
                        .mapToInt(Batch::size)
                        .sum())
                .isEqualTo(ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingWhileItsRowsAreRead(Step step) {
        QueryContext query = memory.context();
        Cursor<Batch> rows = PlanExecutor.open(step.over(SCAN), query);
        assertThat(rows.next()).isNotNull();
        query.control().cancel();
        assertThatThrownBy(() -> rows.drain(unused -> {})).hasMessageContaining("cancelled");
    }

    @ParameterizedTest
    @EnumSource
    void failingOnTheLastRowOfItsInput(Step step) {
        assertFails(step.over(failingAt(SCAN, 1)), "Division by zero");
    }

    @ParameterizedTest
    @EnumSource
    void failingAboveIt(Step step) {
        assertFails(Step.GROUP.over(failingAt(step.over(SCAN), 0)), "Division by zero");
    }

    @ParameterizedTest
    @EnumSource
    void theCapFailsOneQueryAndIsFreeForTheNext(Step step) {
        System.setProperty(MAX_BYTES, "5000");
        assertFails(step.over(SCAN), "no more than 5000 bytes", MAX_BYTES, "maxQueryMemory");
        assertThat(PlanResult.of(step.over(SCAN), MemoryLimit.ROOM).rows()).hasSize(ROWS);
        Plan small = Step.SORT.over(new MemoryTable(TABLE.types(), TABLE.rows().subList(0, 300)).scan());
        assertThat(PlanResult.of(small, MemoryLimit.TINY)
                        .assertSpillsUnlessItHasRoom()
                        .rows())
                .hasSize(300);
    }

    @ParameterizedTest
    @EnumSource
    void aMissingFolderFailsOnlyQueriesThatSpill(Step step) {
        Path missing = folder.resolve("missing");
        System.setProperty(DIRECTORY, missing.toString());
        assertFails(step.over(SCAN), "there is no such folder", DIRECTORY);
        assertThat(PlanResult.of(step.over(SCAN), MemoryLimit.ROOM).rows()).hasSize(ROWS);
    }

    /** A process's limit on the size of files makes the system refuse a write, as a full disk does. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aRefusedWriteFailsOnlyItsQuery() throws Exception {
        Process child = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 16 && exec \"$@\"",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:-UsePerfData",
                        "-XX:TieredStopAtLevel=1",
                        "-D" + DIRECTORY + "=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        TwoSorts.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        assertThat(output).containsSubsequence("cannot spill", "Make room there", DIRECTORY, "then sorted " + ROWS);
    }

    static final class TwoSorts {
        private TwoSorts() {}

        public static void main(String[] args) {
            Plan sort = Step.SORT.over(SCAN);
            System.out.println(catchThrowable(() -> PlanResult.of(sort, MemoryLimit.TIGHT)));
            System.out.println("then sorted "
                    + PlanResult.of(sort, MemoryLimit.ROOM).rows().size());
        }
    }

    /** Divides by zero where a column has its greatest value. */
    private static Plan failingAt(Plan input, int column) {
        Expr gap = TypedExprs.arithmetic(Op.SUBTRACT, TABLE.column(column), TypedExprs.integer(ROWS - 1));
        return new Plan.Project(input, List.of(KEY, TypedExprs.arithmetic(Op.MOD, KEY, gap)));
    }

    private void assertFails(Plan plan, String... words) {
        assertThatThrownBy(() -> PlanExecutor.open(plan, memory.context()).drain(unused -> {}))
                .isInstanceOf(AshlarException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining(folder.toString());
    }

    /** Those in the folder, on a system that lists them. */
    private List<Path> openFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        if (Files.isDirectory(OPEN_FILES)) {
            try (DirectoryStream<Path> all = Files.newDirectoryStream(OPEN_FILES)) {
                for (Path file : all) {
                    try {
                        if (Files.readSymbolicLink(file).startsWith(folder.toRealPath())) {
                            files.add(file);
                        }
                    } catch (NoSuchFileException expected) {
                        // Another thread has just closed it.
                    }
                }
            }
        }
        return files;
    }
}
