package io.ashlar.sandbox;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The sandbox's command line.
 *
 * @param port ZooKeeper's; 0 takes any that is free
 * @param join whether to run just one more region server, for the sandbox that has this port and folder
 * @param settings HBase settings that override the sandbox's own
 */
record SandboxOptions(
        int port,
        Path dir,
        int regionServers,
        boolean hdfs,
        boolean kerberos,
        boolean join,
        Map<String, String> settings) {
    static final String USAGE =
            "--port N --dir D [--region-servers 2] [--no-coprocessors] [--hdfs | --kerberos | --join] [--set key=value]...";

    private static final int MOST_REGION_SERVERS = 16;

    static SandboxOptions parse(String... args) {
        Integer port = null;
        Path dir = null;
        int regionServers = 2;
        boolean hdfs = false;
        boolean kerberos = false;
        boolean join = false;
        Map<String, String> settings = new LinkedHashMap<>();
        for (Iterator<String> words = List.of(args).iterator(); words.hasNext(); ) {
            String option = words.next();
            switch (option) {
                case "--port" -> port = number(option, words, 0, 65_535);
                case "--dir" ->
                    dir = Path.of(value(option, words)).toAbsolutePath().normalize();
                case "--region-servers" -> regionServers = number(option, words, 1, MOST_REGION_SERVERS);
                case "--no-coprocessors" -> settings.put("hbase.coprocessor.user.enabled", "false");
                case "--hdfs" -> hdfs = true;
                case "--kerberos" -> kerberos = true;
                case "--join" -> join = true;
                case "--set" -> {
                    String[] setting = value(option, words).split("=", 2);
                    if (setting.length < 2) {
                        throw new IllegalArgumentException("--set takes key=value, not '" + setting[0] + "'.");
                    }
                    settings.put(setting[0], setting[1]);
                }
                default -> throw new IllegalArgumentException("There is no option '" + option + "'.");
            }
        }
        if (port == null || dir == null) {
            throw new IllegalArgumentException("Both --port and --dir are needed.");
        }
        return new SandboxOptions(port, dir, regionServers, hdfs || kerberos, kerberos, join, settings);
    }

    private static String value(String option, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value.");
        }
        return words.next();
    }

    private static int number(String option, Iterator<String> words, int least, int most) {
        String text = value(option, words);
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw new IllegalArgumentException("%s takes %s to %s, not '%s'.".formatted(option, least, most, text));
        }
        return number;
    }
}
