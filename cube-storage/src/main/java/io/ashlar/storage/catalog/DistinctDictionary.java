package io.ashlar.storage.catalog;

import io.ashlar.schema.expr.Expr;
import java.util.List;

/**
 * Gives each value that a model counts exactly an id that holds across segments. It only grows: a build adds the
 * values that no run has as a new run, and an id is a code in its run plus the sizes of the runs before it.
 */
public record DistinctDictionary(List<Expr> args, List<DictionaryRef> runs) {}
