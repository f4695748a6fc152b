package io.ashlar.storage.catalog;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.Optional;

/** A manifest's blob and its second copy. Manifests are small, and all else is found through them, so each is stored twice. */
public record ManifestFile(Store store, String name) {
    /** Returns its name. */
    static String write(Store store, String kind, byte[] json) {
        String name = ChecksummedBlobs.putByContent(store, kind, json);
        ChecksummedBlobs.put(store, RootFile.COPY + name, json);
        return name;
    }

    public String copyName() {
        return RootFile.COPY + name;
    }

    <T> T read(Class<T> type) {
        try {
            return ChecksummedBlobs.getJson(store, name, type);
        } catch (AshlarException e) {
            if (e.code() != AshlarException.Code.DAMAGED) {
                throw e;
            }
            return StorageFormat.ifIntact(() -> ChecksummedBlobs.getJson(store, copyName(), type))
                    .orElseThrow(() -> e);
        }
    }

    /** What is wrong with either. A missing copy is no fault: format 1 has none, and a clean-up writes it. */
    public Optional<String> fault() {
        return StorageFormat.faultOf(() -> ChecksummedBlobs.get(store, name))
                .or(() -> store.blob(copyName())
                        .flatMap(unused -> StorageFormat.faultOf(() -> ChecksummedBlobs.get(store, copyName()))));
    }

    /** The content of whichever is intact. */
    public Optional<byte[]> content() {
        return intact(name).or(() -> intact(copyName()));
    }

    /** Writes whichever is damaged or missing from the other. */
    public void repair() {
        content().ifPresent(this::restore);
    }

    public void restore(byte[] content) {
        for (String blob : new String[] {name, copyName()}) {
            if (intact(blob).isEmpty()) {
                ChecksummedBlobs.put(store, blob, content);
            }
        }
    }

    private Optional<byte[]> intact(String blob) {
        return StorageFormat.ifIntact(() -> ChecksummedBlobs.getBytes(store, blob));
    }
}
