package io.ashlar.cli;

import io.ashlar.manager.BuildReport;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.engine.SparkBuildEngine;
import java.util.function.Function;

/** Lends a command the manager of its project. Apart from the commands, so that {@code sql} does not load it. */
final class Managers {
    private Managers() {}

    static <T> T call(Main main, Function<CubeManager, T> work) {
        try (SparkBuildEngine engine = new SparkBuildEngine();
                ProgressDisplay progress = new ProgressDisplay(main.streams().err(), Streams.isTerminal("stderr"))) {
            return work.apply(new CubeManager(main.store(), main.project(), engine, progress));
        }
    }

    static void build(Main main, Function<CubeManager, BuildReport> work) {
        BuildReport report = call(main, work);
        main.streams().report(report.lines(), report.warnings());
    }
}
