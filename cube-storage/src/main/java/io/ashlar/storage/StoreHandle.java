package io.ashlar.storage;

import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.catalog.QueryLog;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.dictionary.LookupReader;
import org.jspecify.annotations.Nullable;

/** An open store with its caches, shared by all its users in a process. Each {@code open} needs one {@code close}. */
public final class StoreHandle implements AutoCloseable {
    /** Opens a store that exists: a folder, or an {@code hbase://} URL. */
    public static StoreHandle open(String location) {
        throw new UnsupportedOperationException();
    }

    public static StoreHandle openOrCreate(String location) {
        throw new UnsupportedOperationException();
    }

    public Store store() {
        throw new UnsupportedOperationException();
    }

    public Catalog catalog(String project) {
        throw new UnsupportedOperationException();
    }

    public QueryLog queryLog(String project) {
        throw new UnsupportedOperationException();
    }

    /** The name of the space that holds a model's parts, or with no model, the project's lookups. */
    public static String space(String project, @Nullable String model) {
        throw new UnsupportedOperationException();
    }

    public Dictionary dictionary(DictionaryRef ref) {
        throw new UnsupportedOperationException();
    }

    public LookupReader lookup(Lookup lookup) {
        throw new UnsupportedOperationException();
    }

    public BlockIndex index(Part part) {
        throw new UnsupportedOperationException();
    }

    /** The last close flushes the query logs and closes the store. */
    @Override
    public void close() {}
}
