package io.ashlar.manager.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.planner.query.ModelExpressionTyper;
import io.ashlar.schema.Json;
import io.ashlar.schema.model.Model;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.schema.model.StarResolver;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.testkit.Mutations;
import io.ashlar.testkit.StoredSamples;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Model files, through the reader, the resolver and the typing of their SQL. */
class ModelTextTest {
    private static final List<String> JUNK = List.of(
            "",
            "\"",
            "'",
            "\\",
            "(",
            ")",
            "[",
            "}",
            ",",
            ".",
            "*",
            " ",
            "\n",
            "\uFEFF",
            "?",
            ";",
            "null",
            "0",
            "--",
            "[".repeat(5000),
            "(".repeat(5000));

    private static final ModelState SAMPLE = new Catalog(
                    new LocalStoreProvider().open(StoredSamples.STORE), Project.DEFAULT)
            .current()
            .models()
            .get(0);
    private static final String SETTINGS = """
            {"autoMerge": {"sizes": ["month", "year"], "keepRecent": "7 days"}, "retention": "3 years", "schedule": "30 2 * * *",
             "notify": {"email": "ops@example.com", "on": ["failed"]}, "properties": {"ashlar.jobs.retries": 5},
             "allowGaps": true, "rawRows": true,""";
    private static final String GROUPS = """
            "aggregationGroups": [{"includes": ["day", "city", "code", "buyer", "bulk"], "maxDimensions": 3, "mandatory": ["day"],
                                   "hierarchies": [["city", "code"]], "joints": [["buyer", "bulk"]]}],
            "budget": "2x\"""";
    private static final String MODEL =
            SETTINGS + SAMPLE.live().text().substring(1).replace("\"budget\": 0", GROUPS);

    @Test
    void aModelWithAnOddValueIsResolvedOrRefused() {
        resolve(MODEL);
        Mutations.run(400, random -> resolve(Mutations.json(random, MODEL)));
    }

    @Test
    void aModelWithASlipOfTheKeysIsResolvedOrRefused() {
        Mutations.run(400, random -> {
            int at = random.nextInt(MODEL.length());
            resolve(new StringBuilder(MODEL)
                    .replace(at, at + random.nextInt(4), Mutations.pick(random, JUNK))
                    .toString());
        });
    }

    private static void resolve(String text) {
        Model model = ModelReader.read("m.json", text);
        JobService.check(
                model,
                new GlobalSettings(
                        Map.of("ashlar.mail.host", "localhost", "ashlar.mail.from", "a@example.com"),
                        new EnvironmentVariables(Map.of())));
        List<Table> stored = SAMPLE.star().tables();
        List<Table> tables = IntStream.range(0, model.tables().size())
                .mapToObj(i -> new Table(
                        model.tables().get(i).name(),
                        stored.get(i % 2).source(),
                        stored.get(i % 2).fields()))
                .toList();
        Star star = StarResolver.resolve(model, tables, ModelExpressionTyper::new);
        assertThat(Json.read(Json.write(star), Star.class)).isEqualTo(star);
    }
}
