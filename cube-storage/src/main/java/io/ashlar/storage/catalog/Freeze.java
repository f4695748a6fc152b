package io.ashlar.storage.catalog;

import java.util.List;

/**
 * Snapshots that have been replaced, and from which streamed events that came before then, and are not yet cubed, still
 * take their frozen columns.
 */
public record Freeze(String id, List<Lookup> lookups) {}
