package io.ashlar.manager.init;

import java.util.List;
import java.util.Set;

/** How strongly the names say that a column refers to another table's, the weakest first. */
enum NameMatch {
    NONE,
    /** {@code store} to {@code stores.id}, or two columns named {@code iata}. */
    LIKELY,
    /** Two keys of one name, where the lookup may be about something else. */
    SAME_KEY,
    /** {@code store_id} to {@code stores.id} or {@code stores.store_id}. */
    SURE;

    private static final Set<String> OF_ANY_TABLE =
            Set.of("id", "key", "name", "description", "title", "column1", "index");

    static NameMatch of(Column column, KnownTable lookup, Column key) {
        String noun = Words.noun(lookup.name.name());
        String name = Words.joined(column.bareName);
        String keyName = Words.joined(key.bareName);
        String keyStem = Words.stem(key.bareName);
        boolean isKey = Role.of(key) == Role.KEY;
        boolean isFirst = lookup.columns.get(0) == key;
        if (!noun.isEmpty() && name.endsWith(noun + keyName) && (isKey || isFirst || key.isText())) {
            return SURE;
        }
        if (isKey && !keyStem.isEmpty() && !OF_ANY_TABLE.contains(keyName) && endsWithWords(column, key)) {
            return isFirst || noun.startsWith(keyStem) ? SURE : SAME_KEY;
        }
        boolean couldBeKey = isKey || isFirst || !key.type().isNumeric();
        return couldBeKey && ((isSame(column, key) && !(isKey && key.type().isNumeric())) || mentions(column, lookup))
                ? LIKELY
                : NONE;
    }

    static boolean isSame(Column column, Column key) {
        String name = Words.joined(column.bareName);
        return name.equals(Words.joined(key.bareName)) && !OF_ANY_TABLE.contains(name);
    }

    /** In full, by the last of its words, or cut short as in {@code cust_id}. */
    static boolean mentions(Column column, KnownTable lookup) {
        String noun = Words.noun(lookup.name.name());
        String stem = Words.stem(column.bareName);
        List<String> words = Words.of(lookup.name.name());
        boolean cutShort = stem.length() >= 3
                && noun.startsWith(stem)
                && Role.of(column) == Role.KEY
                && words.stream().noneMatch(word -> Words.noun(word).equals(stem));
        boolean byLastWord =
                !words.isEmpty() && !stem.isEmpty() && stem.equals(Words.noun(words.get(words.size() - 1)));
        return !noun.isEmpty() && (stem.endsWith(noun) || cutShort || byLastWord);
    }

    /** The first two letters and some of the rest, as in {@code dept}. Too many words do that for it to count alone. */
    static boolean abbreviates(Column column, KnownTable lookup) {
        String noun = Words.noun(lookup.name.name());
        String stem = Words.stem(column.bareName);
        int at = 0;
        for (int i = 0; i < stem.length(); i++) {
            at = noun.indexOf(stem.charAt(i), at) + 1;
            if (at == 0) {
                return false;
            }
        }
        return stem.length() >= 3 && noun.startsWith(stem.substring(0, 2));
    }

    private static boolean endsWithWords(Column column, Column key) {
        return Words.joined(column.bareName).equals(Words.joined(key.bareName))
                || ("_" + String.join("_", Words.of(column.bareName)))
                        .endsWith("_" + String.join("_", Words.of(key.bareName)));
    }
}
