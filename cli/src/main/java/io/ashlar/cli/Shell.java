package io.ashlar.cli;

import io.ashlar.cli.output.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import sqlline.SqlLine;

/** Runs sqlline, connected. Each method returns whether it ended well. */
final class Shell {
    private Shell() {}

    static boolean open(String url, Format format) throws IOException {
        String outputFormat = "--outputformat=" + format.name().toLowerCase(Locale.ROOT);
        // A mistyped statement just before leaving is no failure of the session.
        return start(url, null, outputFormat, "--prompt=ashlar> ") != SqlLine.Status.ARGS;
    }

    /** As a script, sqlline echoes no prompts, and stops at the first failure. */
    static boolean run(String url, String script) throws IOException {
        Path file = Files.createTempFile("ashlar", ".sql");
        try {
            Files.writeString(file, script);
            return start(url, InputStream.nullInputStream(), "--silent", "--maxWidth=1000000", "-f", file.toString())
                    == SqlLine.Status.OK;
        } finally {
            Files.delete(file);
        }
    }

    private static SqlLine.Status start(String url, @Nullable InputStream in, String... options) throws IOException {
        // JLine logs its doubts about the terminal.
        LogManager.getLogManager().reset();
        List<String> args = new ArrayList<>(List.of("-u", url, "-n", "", "-p", "", "--nullValue=NULL"));
        args.addAll(List.of(options));
        return new SqlLine().begin(args.toArray(String[]::new), in, in == null);
    }
}
