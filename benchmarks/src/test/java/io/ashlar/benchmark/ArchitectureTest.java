package io.ashlar.benchmark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The rules for all modules, so it lies in the one that is built last. It reads their classes from their folders, since the
 * launched ones are on no test's class path.
 */
class ArchitectureTest {
    private static final Path HOME = Path.of(System.getProperty("ashlar.home"));
    private static final Map<Part, JavaClasses> COMPILED = new EnumMap<>(Part.class);

    /** Each may use the modules listed, and those that they use. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Part {
        SCHEMA("cube-schema"),
        TESTKIT("testkit", SCHEMA),
        STORAGE("cube-storage", SCHEMA),
        HBASE("hbase-scan", STORAGE),
        ENGINE("query-engine", STORAGE),
        PLANNER("planner-rules", ENGINE),
        JDBC("jdbc-driver", PLANNER, HBASE),
        BUILDER_API("builder/api", STORAGE),
        BUILDER("builder", BUILDER_API, HBASE),
        SANDBOX_HBASE("sandbox/hbase"),
        SANDBOX_HIVE("sandbox/hive"),
        SANDBOX_KAFKA("sandbox/kafka"),
        MANAGER("cube-manager", PLANNER, BUILDER_API),
        TOOLS("model-tools", MANAGER),
        STREAMING("streaming", MANAGER, HBASE),
        SERVER("server", JDBC, STREAMING, TOOLS),
        AVATICA("avatica-server", SERVER),
        CLI("cli", AVATICA),
        TCK("tck", CLI),
        BENCHMARK("benchmarks", TCK);

        private final String folder;
        private final List<Part> uses;

        Part(String folder, Part... uses) {
            this.folder = folder;
            this.uses = List.of(uses);
        }

        JavaClasses classes() {
            ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
            return COMPILED.computeIfAbsent(
                    this, part -> new ClassFileImporter().importPath(HOME.resolve(folder + "/target/classes")));
        }

        Stream<String> packages() {
            return classes().stream().map(JavaClass::getPackageName).distinct();
        }

        boolean reaches(Part other) {
            return this == other || uses.stream().anyMatch(used -> used.reaches(other));
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesOnlyWhatLiesBeneathIt(Part part) {
        Set<String> own = part.packages().collect(Collectors.toSet());
        Stream<String> modules = Arrays.stream(Part.values())
                .filter(other -> !part.reaches(other))
                .flatMap(Part::packages)
                .filter(name -> !own.contains(name));
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        Stream.concat(modules, foreignLibraries(part)).toArray(String[]::new))
                .check(part.classes());
    }

    @ParameterizedTest
    @EnumSource
    void hasNoCycleBetweenPackages(Part part) {
        slices().matching("io.ashlar.(**)").should().beFreeOfCycles().check(part.classes());
    }

    @ParameterizedTest
    @EnumSource
    void saysWhatEachPackageIsFor(Part part) {
        assertThat(part.packages())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(HOME.resolve(
                                "%s/src/main/java/%s/package-info.java".formatted(part.folder, name.replace('.', '/'))))
                        .content(UTF_8)
                        .startsWith("/**"));
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(Arrays.stream(Part.values())
                        .flatMap(part -> part.classes().stream())
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void coversEveryModuleAndKeepsDuckDbOutOfTheProduct() throws IOException {
        try (Stream<Path> top = Files.list(HOME);
                Stream<Path> builders = Files.list(HOME.resolve("builder"));
                Stream<Path> sandboxes = Files.list(HOME.resolve("sandbox"))) {
            assertThat(Streams.concat(top, builders, sandboxes)
                            .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                            .map(folder -> HOME.relativize(folder).toString())
                            .filter(name -> !name.equals("examples")))
                    .containsExactlyInAnyOrderElementsOf(Arrays.stream(Part.values())
                            .map(part -> part.folder)
                            .toList());
        }
        // A JDBC driver is found by its URL, which no class file would show.
        for (Part part : EnumSet.complementOf(EnumSet.of(Part.TCK))) {
            assertThat(HOME.resolve(part.folder + "/pom.xml")).content().doesNotContain("org.duckdb");
        }
    }

    private static Stream<String> foreignLibraries(Part part) {
        record Library(String packages, Set<Part> users) {}
        return Stream.of(
                        new Library("org.duckdb..", Set.of(Part.TCK, Part.BENCHMARK)),
                        new Library("org.apache.spark..", Set.of(Part.BUILDER)),
                        new Library(
                                "org.apache.hadoop..",
                                Set.of(
                                        Part.HBASE,
                                        Part.BUILDER,
                                        Part.STREAMING,
                                        Part.SANDBOX_HBASE,
                                        Part.SANDBOX_HIVE,
                                        Part.TCK,
                                        Part.BENCHMARK)),
                        new Library(
                                "org.apache.calcite..",
                                EnumSet.of(
                                        Part.PLANNER,
                                        Part.JDBC,
                                        Part.MANAGER,
                                        Part.TOOLS,
                                        Part.SERVER,
                                        Part.AVATICA,
                                        Part.CLI,
                                        Part.TCK,
                                        Part.BENCHMARK)))
                .filter(library -> !library.users().contains(part))
                .map(Library::packages);
    }
}
