package io.ashlar.tck;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads each module's classes from its folder, since the launched ones are on no test's class path. */
class ModuleDirectionTest {
    private static final Path HOME = Path.of(System.getProperty("ashlar.home"));

    /** Named after its package; may use the modules listed, and those that they use. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Part {
        SCHEMA("cube-schema"),
        STORAGE("cube-storage", SCHEMA),
        HBASE("hbase-scan", STORAGE),
        PLANNER("planner-rules", STORAGE),
        JDBC("jdbc-driver", PLANNER, HBASE),
        BUILDER("builder", HBASE),
        SANDBOX("sandbox-hbase"),
        SANDBOX_HIVE("sandbox-hive"),
        SANDBOX_KAFKA("sandbox-kafka"),
        MANAGER("cube-manager", PLANNER, HBASE),
        STREAMING("streaming", MANAGER),
        SERVER("avatica-server", JDBC, STREAMING),
        CLI("cli", SERVER),
        TCK("tck", CLI);

        private final String folder;
        private final List<Part> uses;

        Part(String folder, Part... uses) {
            this.folder = folder;
            this.uses = List.of(uses);
        }

        String packages() {
            return "io.ashlar." + name().toLowerCase(Locale.ROOT).replaceFirst("_.*", "") + "..";
        }

        boolean reaches(Part other) {
            return this == other || uses.stream().anyMatch(used -> used.reaches(other));
        }
    }

    @ParameterizedTest
    @EnumSource
    void usesOnlyWhatLiesBeneathIt(Part part) {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        JavaClasses compiled = new ClassFileImporter().importPath(HOME.resolve(part.folder + "/target/classes"));
        Stream<String> modules = Arrays.stream(Part.values())
                .filter(other -> !part.reaches(other) && !other.packages().equals(part.packages()))
                .map(Part::packages);

        classes().should().resideInAPackage(part.packages()).check(compiled);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        Stream.concat(modules, foreignLibraries(part)).toArray(String[]::new))
                .check(compiled);
    }

    @Test
    void coversEveryModuleAndKeepsDuckDbOutOfTheProduct() throws IOException {
        try (Stream<Path> folders = Files.list(HOME)) {
            assertThat(folders.filter(folder -> Files.exists(folder.resolve("pom.xml")))
                            .map(folder -> folder.getFileName().toString())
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
                        new Library("org.duckdb..", Set.of(Part.TCK)),
                        new Library("org.apache.spark..", Set.of(Part.BUILDER)),
                        new Library(
                                "org.apache.hadoop..",
                                Set.of(
                                        Part.HBASE,
                                        Part.BUILDER,
                                        Part.STREAMING,
                                        Part.SANDBOX,
                                        Part.SANDBOX_HIVE,
                                        Part.TCK)),
                        new Library(
                                "org.apache.calcite..",
                                EnumSet.of(Part.PLANNER, Part.JDBC, Part.MANAGER, Part.SERVER, Part.CLI, Part.TCK)))
                .filter(library -> !library.users().contains(part))
                .map(Library::packages);
    }
}
