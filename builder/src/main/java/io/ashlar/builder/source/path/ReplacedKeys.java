package io.ashlar.builder.source.path;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.ashlar.builder.source.ColumnOverrides;
import io.ashlar.builder.source.ParallelReads;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.file.FileFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds keys that were renamed in the middle of a file whose records each name their own keys, as in JSON.
 *
 * @param columns by column, all its names as {@link ColumnOverrides#key} gives them; so are {@code newKeys}
 */
record ReplacedKeys(FileFormat format, Map<String, Set<String>> columns, Set<String> newKeys) {
    /** By column, the new keys of the first record without it, those of all the records with it, and whether one with it comes later. */
    private record Seen(
            Map<String, Set<String>> instead,
            SetMultimap<String, String> beside,
            Set<String> present,
            Set<String> returned) {
        Seen() {
            this(new HashMap<>(), HashMultimap.create(), new HashSet<>(), new HashSet<>());
        }

        Seen followedBy(Seen later) {
            returned.addAll(Sets.intersection(instead.keySet(), later.present));
            returned.addAll(later.returned);
            present.addAll(later.present);
            later.instead.forEach(instead::putIfAbsent);
            beside.putAll(later.beside);
            return this;
        }
    }

    /**
     * A column is replaced in a file if the first record without it has a new key, and either no record has both or no later record has the column. If any
     * file has records with and without it otherwise, it is optional.
     *
     * @return for each column that is replaced and not optional, such a file
     */
    Map<String, String> find(List<DataFile> files) {
        Map<String, String> replaced = new HashMap<>();
        Set<String> optional = new HashSet<>();
        List<Seen> byFile = ParallelReads.eachInOrder(files, this::read);
        for (int i = 0; i < files.size(); i++) {
            String file = files.get(i).toString();
            Seen seen = byFile.get(i);
            seen.instead.forEach((column, keys) -> {
                if (keys.isEmpty()
                        || (seen.returned.contains(column)
                                && seen.beside.get(column).containsAll(keys))) {
                    optional.add(column);
                } else {
                    replaced.putIfAbsent(column, file);
                }
            });
        }
        replaced.keySet().removeAll(optional);
        return replaced;
    }

    /** Columns that the whole file lacks are left out. */
    private Seen read(DataFile file) {
        Set<String> inFile = keys(Lists.transform(format.columns(file), FileFormat.Column::name));
        Seen seen = ParallelReads.eachInOrder(format.pieces(file), this::read).stream()
                .reduce(Seen::followedBy)
                .orElseGet(Seen::new);
        columns.forEach((column, names) -> {
            if (Collections.disjoint(names, inFile)) {
                seen.instead.remove(column);
            }
        });
        return seen;
    }

    private Seen read(FileFormat.Piece piece) {
        Seen seen = new Seen();
        List<String> previous = new ArrayList<>();
        format.forEachRecord(piece, names -> {
            // Most records have the keys of the one before.
            if (names.isEmpty() || !names.equals(previous)) {
                previous.clear();
                previous.addAll(names);
                add(keys(names), seen);
            }
        });
        return seen;
    }

    private void add(Set<String> keys, Seen seen) {
        Set<String> added = Set.copyOf(Sets.intersection(newKeys, keys));
        columns.forEach((column, names) -> {
            if (Collections.disjoint(keys, names)) {
                seen.instead.putIfAbsent(column, added);
            } else {
                seen.beside.putAll(column, added);
                seen.present.add(column);
                if (seen.instead.containsKey(column)) {
                    seen.returned.add(column);
                }
            }
        });
    }

    private static Set<String> keys(List<String> names) {
        return names.stream().map(ColumnOverrides::key).collect(Collectors.toSet());
    }
}
