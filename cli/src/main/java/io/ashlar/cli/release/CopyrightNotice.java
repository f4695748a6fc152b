package io.ashlar.cli.release;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What a library's licence asks to be kept with it, where its jar holds no licence file. They are listed in {@link #FILE}. */
record CopyrightNotice(String group, String licence, String copyright) {
    static final String FILE = "copyrights.txt";

    static List<CopyrightNotice> all() throws IOException {
        return resource(FILE)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(Splitter.on('|').trimResults()::splitToList)
                .map(cells -> new CopyrightNotice(cells.get(0), cells.get(1), cells.get(2)))
                .toList();
    }

    String licenceText() throws IOException {
        return resource(licence + ".txt").strip();
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(CopyrightNotice.class, name), StandardCharsets.UTF_8);
    }
}
