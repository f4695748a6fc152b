package io.ashlar.cli.release;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The third-party notices: each library's licences, and then each licence or notice file that any of them carries. */
final class ThirdPartyNotices {
    private static final Pattern LEGAL = Pattern.compile(
            "(?i)(?!.*\\.(java|js|json|xml|properties|proto)$)(.*/)?([\\w.-]*(licen[cs]e|notice|copying)[^/]*|licenses?/[^/]+)");
    private static final String RULE = "\n" + "=".repeat(100) + "\n";
    private static final String HEADING = """
            Third-party notices

            Ashlar comes with the libraries below, unchanged: in lib/, and merged into jdbc/ashlar-jdbc.jar and
            lib/ashlar-coprocessor.jar. The console's libraries are those of org.webjars.npm and org.mvnpm. Each library
            is on Maven Central under the coordinates given, with the address of its source.

            After the list come the licence and notice files that the libraries carry, and the licences of those that
            carry none. LICENSE has the text of the Apache License 2.0, which applies wherever a library offers it.
            """;

    private ThirdPartyNotices() {}

    static String of(Collection<Path> jars, Path repository) throws IOException {
        StringBuilder out = new StringBuilder(HEADING).append(RULE);
        SetMultimap<String, String> carriers = LinkedHashMultimap.create();
        ListMultimap<String, CopyrightNotice> notices = Multimaps.index(CopyrightNotice.all(), CopyrightNotice::group);
        for (Path jar :
                jars.stream().sorted(Comparator.comparing(Path::getFileName)).toList()) {
            BundledLibrary library = BundledLibrary.of(jar, repository);
            out.append("\n%s (%s)\n".formatted(jar.getFileName(), library.coordinates()));
            library.licences().forEach(licence -> out.append("    " + licence + "\n"));
            if (collect(jar, carriers)) {
                out.append("    See its own licence file, below.\n");
            } else if (library.licences().stream().noneMatch(licence -> licence.contains("Apache"))) {
                checkState(
                        notices.containsKey(library.group()),
                        "%s carries no licence file. Add its copyright notice to %s, in the resources of cli.",
                        jar,
                        CopyrightNotice.FILE);
                for (CopyrightNotice notice : notices.get(library.group())) {
                    out.append("    %s (%s, below)\n".formatted(notice.copyright(), notice.licence()));
                    carriers.put(
                            notice.licenceText(),
                            "%s: %s, %s".formatted(jar.getFileName(), notice.licence(), notice.copyright()));
                }
            }
        }
        carriers.asMap()
                .forEach((text, files) -> out.append(RULE + String.join("\n", files) + RULE + "\n" + text + "\n"));
        return out.toString();
    }

    /** Adds the jar's licence and notice files, and returns whether one is a licence. */
    private static boolean collect(Path jar, SetMultimap<String, String> carriers) throws IOException {
        boolean licensed = false;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().endsWith(".class")
                        && LEGAL.matcher(entry.getName()).matches()) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        String text = new String(in.readAllBytes(), UTF_8)
                                .replace("\r", "")
                                .strip();
                        carriers.put(text, jar.getFileName() + ": " + entry.getName());
                    }
                    licensed |= entry.getName().matches("(?i).*(licen[cs]e|copying).*");
                }
            }
        }
        return licensed;
    }
}
