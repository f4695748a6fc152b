package io.ashlar.builder.source.path;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.schema.AshlarException;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/** Finds the files that a path names, in order of name, and refuses those that belong to a {@link LakeTableFormat}. */
public final class FileListing {
    private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/.*", Pattern.DOTALL);
    private static final Pattern PARTITION = Pattern.compile("([^=]+)=(.*)", Pattern.DOTALL);
    private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    private final FileSystem fileSystem;
    private final List<DataFile> found = new ArrayList<>();

    private FileListing(FileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    /** None when nothing is there. */
    static List<DataFile> list(String location, Configuration hadoop) {
        try {
            Path path = path(location);
            FileListing listing = new FileListing(path.getFileSystem(hadoop));
            listing.find(path, hadoop);
            listing.refuseTablesBehind(hadoop);
            listing.found.sort(Comparator.comparing(DataFile::uri));
            return listing.found;
        } catch (IOException | IllegalArgumentException e) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    DataFile.withoutPasswords("Source %s cannot be listed: %s. Check the table's \"path\"."
                            .formatted(location, e.getMessage())),
                    e);
        }
    }

    /** A folder's data files and the subfolders that hold some. A pattern gives its files, and a partitioned folder itself. */
    static List<String> tables(String location, Configuration hadoop) {
        Path path = path(location);
        String prefix = path.toUri().getPath().replaceFirst("/?$", "/");
        return list(location, hadoop).stream()
                .filter(file -> FileFormats.isNamed(file))
                .map(file -> {
                    String whole = file.uri().getPath();
                    if (!whole.startsWith(prefix)) {
                        return file.toString();
                    }
                    String child = StringUtils.substringBefore(whole.substring(prefix.length()), '/');
                    return file.partition().isEmpty()
                                    || !PARTITION.matcher(child).matches()
                            ? location.replaceFirst("/?$", "/") + child
                            : location;
                })
                .distinct()
                .toList();
    }

    /** The files in a folder and its subfolders, with nothing in its name taken for a pattern. None if it is not there. */
    public static List<DataFile> beneath(Path folder, Configuration hadoop) {
        try {
            FileListing listing = new FileListing(folder.getFileSystem(hadoop));
            if (listing.fileSystem.exists(folder)) {
                listing.walk(listing.fileSystem.getFileStatus(folder), List.of(), List.of());
            }
            listing.found.sort(Comparator.comparing(DataFile::uri));
            return listing.found;
        } catch (IOException e) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "%s cannot be listed: %s. Check that this user may read it.".formatted(folder, e.getMessage()),
                    e);
        }
    }

    private static Path path(String location) {
        return URL.matcher(location).matches() ? new Path(location) : new Path("file", null, location);
    }

    /** As much of the path as exists is taken literally, so a folder named {@code sales [old]} is no pattern. */
    private void find(Path path, Configuration hadoop) throws IOException {
        for (Path base = path; base != null; base = base.getParent()) {
            if (fileSystem.exists(base)) {
                String rest =
                        path.toUri().getPath().substring(base.toUri().getPath().length());
                FileStatus status = fileSystem.getFileStatus(base);
                Path real = withoutLinks(status.getPath());
                LakeTableFormat.refuseAround(List.of(status.isDirectory() ? real : real.getParent()), hadoop);
                walk(status, Splitter.on('/').omitEmptyStrings().splitToList(rest), List.of());
                return;
            }
        }
    }

    /** A link, or a pattern, may reach a table's files without passing what marks it as a table. */
    private void refuseTablesBehind(Configuration hadoop) throws IOException {
        Set<Path> linked = new HashSet<>();
        Set<Path> hiveFolders = new HashSet<>();
        for (DataFile file : found) {
            Path real = withoutLinks(new Path(file.uri()));
            if (!real.toUri().getPath().equals(file.uri().getPath())) {
                linked.add(real.getParent());
            }
            if (LakeTableFormat.isHiveFile(real)) {
                hiveFolders.add(real.getParent());
            }
        }
        LakeTableFormat.refuseAround(linked, hadoop);
        for (Path folder : hiveFolders) {
            LakeTableFormat.refuseBesideDeltas(fileSystem, folder);
        }
    }

    private static Path withoutLinks(Path path) throws IOException {
        return "file".equals(path.toUri().getScheme())
                ? new Path("file", null, new File(path.toUri().getPath()).getCanonicalPath())
                : path;
    }

    private void walk(FileStatus status, List<String> patterns, List<DataFile.PartitionValue> partition)
            throws IOException {
        if (!status.isDirectory()) {
            if (patterns.isEmpty()) {
                found.add(new DataFile(
                        status.getPath().toUri(),
                        status.getLen(),
                        status.getModificationTime(),
                        version(status),
                        partition));
            }
            return;
        }
        GlobFilter glob = new GlobFilter(patterns.isEmpty() ? "*" : patterns.get(0));
        List<String> rest = patterns.isEmpty() ? patterns : patterns.subList(1, patterns.size());
        int before = found.size();
        Set<String> names = new HashSet<>();
        for (FileStatus child : fileSystem.listStatus(status.getPath())) {
            String name = child.getPath().getName();
            names.add(name);
            if (patterns.indexOf(name) == 0 || (!isHidden(name) && glob.accept(child.getPath()))) {
                walk(child, rest, child.isDirectory() ? within(partition, name) : partition);
            }
        }
        // A pattern may pass through a table from which it takes nothing.
        if (found.size() > before) {
            LakeTableFormat.refuseAt(fileSystem, status.getPath(), names::contains);
        }
    }

    /** Tools such as rsync and distcp set a file's time. None can set its inode's time of change, its id in HDFS, or its ETag. */
    private static String version(FileStatus status) throws IOException {
        if (status instanceof HdfsFileStatus hdfs) {
            return Long.toString(hdfs.getFileId());
        }
        if (status instanceof EtagSource object) {
            return Strings.nullToEmpty(object.getEtag());
        }
        URI uri = status.getPath().toUri();
        return "file".equals(uri.getScheme())
                        && FileSystems.getDefault()
                                .supportedFileAttributeViews()
                                .contains("unix")
                ? Files.getAttribute(new File(uri.getPath()).toPath(), "unix:ctime")
                        .toString()
                : "";
    }

    /** Hadoop's convention, which leaves out {@code _SUCCESS}, {@code _temporary} and checksum files. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    private static List<DataFile.PartitionValue> within(List<DataFile.PartitionValue> outer, String folder) {
        Matcher matcher = PARTITION.matcher(folder);
        if (!matcher.matches()) {
            return outer;
        }
        String value = matcher.group(2);
        DataFile.PartitionValue added = new DataFile.PartitionValue(
                ExternalCatalogUtils.unescapePathName(matcher.group(1)),
                value.equals(NULL_PARTITION) ? null : ExternalCatalogUtils.unescapePathName(value));
        return Stream.concat(outer.stream(), Stream.of(added)).toList();
    }
}
