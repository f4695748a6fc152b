package io.ashlar.builder.source;

import io.ashlar.schema.star.Source;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The files of a path, for reading in this process. */
record FileSet(List<DataFile> files, SourceOptions options, Configuration hadoop) {
    static FileSet of(Source source) {
        Configuration hadoop = PathSource.withoutSpark();
        return new FileSet(PathSource.files(source, hadoop), new SourceOptions(source), hadoop);
    }

    Formats format() {
        return Formats.of(options, files);
    }

    FileFormat open() {
        return format().open(options, hadoop);
    }

    FileSet with(SourceOptions other) {
        return new FileSet(files, other, hadoop);
    }
}
