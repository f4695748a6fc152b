package io.ashlar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.storage.StoreHandle;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    private static final String ODD_VALUES =
            "SELECT * FROM (VALUES (1.50, 'a,\"b', TRUE), (-20.25, '', NULL), (NULL, '日本;', FALSE)) AS t(n, s, b)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "biuld|Did you mean 'build'?",
                "build|Missing required parameter",
                "build m --dryrun|Did you mean '--dry-run'?",
                "build m --from 01/02/2024|is not a date",
                "build m --from 2024-02-01 --to 2024-02-01|is empty",
                "sql --format xml|--format",
                "help biuld|'ashlar' has no command 'biuld'.",
                "sql report.sql|a file after -f",
                "build my model.json|'model.json' is one argument too many",
                "jobs log x|for ID: 'x' is not a whole number",
                "sql --url host:7070|http://host:7070",
                "completion fish|bash or zsh",
                "segments|NAME",
                "sandbox|subcommand"
            })
    void aWrongCallExitsWithTwo(String words, String message) {
        Run run = Run.of((Object[]) words.split(" "));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(message, "--help");
    }

    @Test
    void aFailureIsOneMessage() {
        Path store = folder.resolve("absent");
        for (Run run : List.of(
                Run.of("--store", store, "sql", "-e", "SELECT 1"),
                Run.of("sql", "--store", store),
                Run.of("segments", "--store", store, "drop", "sales"),
                Run.of("build", store + ".json", "--store", store))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err())
                    .startsWith("ashlar: ")
                    .contains(store.toString())
                    .hasLineCount(1);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void dataGivenAsAModelPointsToInit() {
        Path data = folder.resolve("orders.csv");
        assertThat(Run.of("build", data, "--store", folder.resolve("store")).err())
                .contains("ashlar init " + data);
    }

    @Test
    void aMissingDriverIsNamedWithoutItsUrl() {
        assertThat(Run.of("sql", "--url", "jdbc:nothing:db?password=hunter2").err())
                .contains("jdbc:nothing", "plugins/")
                .doesNotContain("hunter2");
    }

    @Test
    void csvTellsNullFromEmpty() {
        assertThat(sql("csv", ODD_VALUES + "; -- one; more\nSELECT 1 AS a").out())
                .isEqualTo("n,s,b\n1.50,\"a,\"\"b\",true\n-20.25,\"\",\n,日本;,false\na\n1\n");
    }

    @Test
    void jsonKeepsTypesAndRepeatedLabels() {
        assertThat(sql("json", ODD_VALUES + "; SELECT 1 AS a, 2 AS a; SELECT * FROM (VALUES 1) WHERE FALSE")
                        .out())
                .isEqualTo("""
                        [
                        {"n":1.50,"s":"a,\\"b","b":true},
                        {"n":-20.25,"s":"","b":null},
                        {"n":null,"s":"日本;","b":false}
                        ]
                        [
                        {"a":1,"a_2":2}
                        ]
                        []
                        """);
    }

    @Test
    void aTableIsAligned() {
        assertThat(sql("table", ODD_VALUES).out()).isEqualTo("""
                     n | s     | b
                -------+-------+------
                  1.50 | a,"b  | true
                -20.25 |       | NULL
                  NULL | 日本; | false
                (3 rows)
                """);
    }

    @Test
    void aScriptStopsAtItsFirstFailure() {
        Run run = sql("csv", "SELECT 1 AS a; SELECT nothing FROM nowhere; SELECT 2 AS b");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("a\n1\n");
        assertThat(run.err()).contains("nowhere", "has no tables").doesNotContain("Exception");
    }

    private Run sql(String format, String script) {
        StoreHandle.openOrCreate(folder.toString()).close();
        return Run.of("sql", "--store", folder, "--format", format, "-e", script);
    }
}
