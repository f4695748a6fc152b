package io.ashlar.tck.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.jobs.Job;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.catalog.Project;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds into a small file system with no page free, then with more and more, until there is room. */
public final class FullDisk {
    private static final int PAGE = 4096;

    private FullDisk() {}

    /** Takes a folder for the sources, the file system's folder, and how many pages to add each time. */
    public static void main(String[] args) throws Exception {
        Path disk = Path.of(args[1]);
        int stride = Integer.parseInt(args[2]);
        try (Depot depot = new Depot(Path.of(args[0]), disk.resolve("store"), 1);
                Onlooker onlooker = new Onlooker(depot)) {
            int failures = 0;
            for (int pages = 0; ; pages += stride) {
                depot.addDay();
                long free = Files.getFileStore(disk).getUsableSpace();
                Path ballast =
                        Files.write(disk.resolve("ballast"), new byte[Math.toIntExact(free - (long) pages * PAGE)]);
                try {
                    depot.build();
                    onlooker.sawTheOldAnswerThenTheNew("with just enough room");
                    break;
                } catch (AshlarException e) {
                    assertThat(e.code()).as(e.getMessage()).isEqualTo(AshlarException.Code.IO);
                    assertThat(e).hasMessageContaining("free space");
                    failures++;
                }
                onlooker.sawOnlyTheOldAnswer("with " + pages + " pages free");
                Files.delete(ballast);
                depot.build();
                onlooker.sawTheOldAnswerThenTheNew("after " + pages + " pages were free");
                assertThat(depot.jobs.list(Project.DEFAULT)).noneMatch(job -> job.state() == Job.State.RUNNING);
            }
            assertThat(failures).isGreaterThan(1);
            System.out.println(failures + " builds met a full disk.");
        }
    }
}
