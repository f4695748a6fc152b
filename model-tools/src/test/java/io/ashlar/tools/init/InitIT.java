package io.ashlar.tools.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Joiner;
import io.ashlar.builder.api.BuildEngine;
import io.ashlar.manager.launch.SparkBuildEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drafts of models, from files that the real builder reads. */
class InitIT {
    @AutoClose
    private static final BuildEngine ENGINE = new SparkBuildEngine();

    @TempDir
    Path folder;

    @Test
    void joinsShortListsThatNoColumnNamesInFull() throws IOException {
        csv("visits", "doctor_id,room,plan_id,Rebate %", 200, i -> List.of(1 + i % 20, 1 + i % 5, 1 + i % 3, i % 7));
        csv("staff", "id,dept", 20, i -> List.of(i + 1, 1 + (i + 1) % 5));
        csv("departments", "id,title", 5, i -> List.of(i + 1, "d" + (i + 1)));
        csv("shifts", "id,shift", 3, i -> List.of(i + 1, "s" + (i + 1)));
        ModelDraft draft = draft("visits.csv", "staff.csv", "departments.csv", "shifts.csv");
        assertThat(joins(draft)).containsExactly("visits.doctor_id = staff.id", "staff.dept = departments.id");
        assertThat(draft.json()).contains("AVG(visits.\\\"Rebate %\\\")");
    }

    @Test
    void checksEveryRowOfALargeLookup() throws IOException {
        csv("sales", "customer_id,user_id,qty", 30_000, i -> List.of(i * 7 % 12_000, i * 7 % 12_000, 1));
        csv("customers", "id,city", 12_000, i -> List.of(i, "c" + i % 9));
        csv("users", "id", 30_000, i -> List.of(Math.min(i, 29_998)));
        ModelDraft draft = draft("sales.csv", "customers.csv", "users.csv");
        assertThat(joins(draft)).containsExactly("sales.customer_id = customers.id");
        assertThat(draft.notes())
                .anyMatch(note -> note.contains("users") && note.contains("'29998' in more than one row"));
    }

    @Test
    void givesTheFlagThatSettlesADoubt() throws Exception {
        Path file = Files.writeString(folder.resolve("t.csv"), "day,n\n03/04/2024,1\n");
        String flag = file + ":dateFormat=d/M/yyyy";
        assertThatThrownBy(() -> draft("t.csv"))
                .hasMessageContainingAll("line 2", "03/04/2024", "--source '" + flag + "'");
        assertThat(draft(withOption(flag)).notes()).anyMatch(note -> note.contains("from 2024-04-03"));
        assertThatThrownBy(() -> draft(withOption("u.csv:delimiter=;")))
                .hasMessageContaining("no file or table 'u.csv'");
    }

    @Test
    void saysHowToReadAWorkbook() throws Exception {
        Files.writeString(folder.resolve("Sales.XLSX"), "PK");
        assertThatThrownBy(() -> draft("Sales.XLSX"))
                .hasMessageContainingAll("Sales.XLSX", "Save each sheet as CSV")
                .hasMessageNotContaining("--source");
    }

    private InitRequest withOption(String option) {
        return new InitRequest(
                paths("t.csv"),
                false,
                null,
                List.of(option),
                List.of(),
                List.of(),
                null,
                null,
                null,
                folder.resolve("models"));
    }

    private void csv(String table, String header, int rows, IntFunction<List<?>> row) throws IOException {
        Files.write(
                folder.resolve(table + ".csv"),
                Stream.concat(
                                Stream.of(header),
                                IntStream.range(0, rows).mapToObj(row).map(Joiner.on(',')::join))
                        .toList());
    }

    private List<String> paths(String... files) {
        return Stream.of(files).map(file -> folder.resolve(file).toString()).toList();
    }

    private ModelDraft draft(String... files) {
        return draft(InitRequest.of(paths(files), null, folder.resolve("models")));
    }

    private static ModelDraft draft(InitRequest request) {
        return ModelDraft.of(request, ENGINE, (step, fraction) -> {});
    }

    private static List<String> joins(ModelDraft draft) {
        return draft.notes().stream()
                .filter(note -> note.startsWith("Join: "))
                .map(note -> note.substring("Join: ".length(), note.indexOf(", because")))
                .toList();
    }
}
