package io.ashlar.manager.jobs;

import io.ashlar.storage.build.BuildProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Takes a running job's progress to the ledger now and then, so that the work never waits for the store. */
final class Recorder implements BuildProgress {
    private static final int BEATS_PER_SILENCE = 6;
    private static final Duration REDRAW = Duration.ofSeconds(2);

    private record Report(Instant at, String step, double fraction) {}

    private final Ledger ledger;
    private final long id;
    private final Claim claim;
    private final Duration beat;
    private final Queue<Report> unsaved = new ConcurrentLinkedQueue<>();
    private Instant saved = Instant.now();
    private String savedStep = "";
    private boolean closed;

    Recorder(Ledger ledger, long id, Claim claim, Duration silence) {
        this.ledger = ledger;
        this.id = id;
        this.claim = claim;
        this.beat = silence.dividedBy(BEATS_PER_SILENCE);
    }

    @Override
    public void report(String step, double fraction) {
        unsaved.add(new Report(Instant.now(), step, fraction));
    }

    /** Writes if there is news, or if it is time for a sign of life. */
    synchronized void save() {
        Duration since = Duration.between(saved, Instant.now());
        boolean news = unsaved.stream().anyMatch(report -> !report.step().equals(savedStep))
                || (!unsaved.isEmpty() && since.compareTo(REDRAW) >= 0);
        if (!closed && (news || since.compareTo(beat) >= 0)) {
            write(entry -> entry.claim = claim.renewed());
        }
    }

    /** Once the outcome is written, the claim's absence means nothing. */
    synchronized void whileOpen(Runnable check) {
        if (!closed) {
            check.run();
        }
    }

    synchronized void close(Consumer<Entry> outcome) {
        closed = true;
        write(outcome);
    }

    private void write(Consumer<Entry> then) {
        List<Report> reports = List.copyOf(unsaved);
        ledger.edit(id, entry -> {
            if (entry.isHeldBy(claim)) {
                reports.forEach(report -> entry.progress(report.at(), report.step(), report.fraction()));
                then.accept(entry);
            }
        });
        reports.forEach(report -> savedStep = unsaved.remove().step());
        saved = Instant.now();
    }
}
