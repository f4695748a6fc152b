package io.ashlar.builder;

import io.ashlar.builder.flat.Domain;
import io.ashlar.builder.spark.Step;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.star.Dimension;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.catalog.DistinctDictionary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A model's distinct-count dictionaries, as they grow during one build. */
final class DistinctDictionaries {
    private final Map<List<Expr>, List<DictionaryRef>> runsByArgs = new LinkedHashMap<>();

    DistinctDictionaries(List<DistinctDictionary> dictionaries) {
        dictionaries.forEach(dictionary -> runsByArgs.put(dictionary.args(), new ArrayList<>(dictionary.runs())));
    }

    /** Appends a run of the values that a measure counts in these rows and that have no id yet. */
    void extend(Site site, SurveyedRows rows, Measure measure, Step step) {
        List<DictionaryRef> runs = runsByArgs.computeIfAbsent(measure.args(), args -> new ArrayList<>());
        DictionaryRef run =
                DictionaryBuild.write(site, rows, Domain.of(measure), Dimension.Encoding.AUTO, List.copyOf(runs), step);
        if (run.size() > 0) {
            runs.add(run);
        }
        if (runs.stream().mapToLong(DictionaryRef::size).sum() >= Integer.MAX_VALUE) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "%s has met more than %s values, which is the most that can be counted exactly. Use APPROX_COUNT_DISTINCT."
                            .formatted(measure, Integer.MAX_VALUE - 1));
        }
    }

    List<DistinctDictionary> all() {
        return runsByArgs.entrySet().stream()
                .map(entry -> new DistinctDictionary(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }
}
