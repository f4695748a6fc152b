package io.ashlar.storage.scan;

import io.ashlar.storage.aggregate.Fold;
import io.ashlar.storage.aggregate.GroupKey;
import java.util.List;

/** Rows to select and how to aggregate them: all that the kernel needs besides blocks. */
public record ScanRequest(Selection selection, List<GroupKey> keys, List<Fold> folds) {}
