package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.Recorder;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.timeline.KeyStory;
import dev.replicheck.testkit.internal.timeline.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A recorded run keeps a bounded part of what happens, and that part still explains the failure. */
class LongRunTest extends Searches {
    private static final Logger LOG = LoggerFactory.getLogger(LongRunTest.class);
    private static final long SMALL = 100_000;

    private Recorder recorder;

    @Test
    void aRareWriteKeepsItsStoryAmongFrequentOnes() {
        Outcome outcome = loseAWriteAndGoOn(3_000);
        RecordedRun run = recorder.finish(0, "");

        assertThat(run.events()).hasSizeLessThan(1_000);
        assertThat(run.messages()).hasSizeLessThan(400);
        assertThat(KeyStory.of(run, outcome.failure().cause()))
                .containsSubsequence(
                        "some events were left out",
                        "0.050s  server wrote ore = 6",
                        "0.060s  gateway applied v1.2: ore = 6",
                        "to bob: lost at 0.060s (partition)");
    }

    @Test
    void aShortRunLosesNothing() {
        Outcome outcome = loseAWriteAndGoOn(20);
        RecordedRun run = recorder.finish(0, "");

        assertThat(run.gaps()).isNull();
        assertThat(KeyStory.of(run, outcome.failure().cause()))
                .isEqualTo(KeyStory.of(outcome.recording(), outcome.failure().cause()));
    }

    @Test
    void aStoryThatWasCrowdedOutSaysSo() {
        Outcome outcome = Runs.run(sim -> {
            Relay relay = loseAWrite(sim);
            for (int i = 0; i < 500; i++) {
                relay.put("chest", "slot" + i, "1");
            }
        });

        assertThat(KeyStory.of(recorder.finish(0, ""), outcome.failure().cause()))
                .contains("no write of it is among the events that were kept")
                .doesNotContain("ever wrote");
    }

    @Test
    void neitherLargePayloadsNorEndlessFaultsPileUp() {
        Trace trace = new Trace(true, () -> 0);
        recorder = new Recorder(trace, SMALL, false);
        for (int i = 1; i <= 12_000; i++) {
            trace.add(new TraceEvent.Sent(i, i, "a", "b", 1, 80, 0, new byte[i % 100 == 0 ? 1 << 20 : 1], null));
            trace.faultStarted("crash", List.of("a"), "a is down");
        }

        RecordedRun run = recorder.finish(0, "");

        assertThat(run.events()).hasSizeLessThan(11_000);
        assertThat(run.messages().values())
                .allMatch(it -> it.sent().bytes().length <= 256)
                .anyMatch(it -> it.length() == 1 << 20);
        assertThat(run.gaps().describe()).contains("the last steps and faults");
    }

    @Test
    void theReportAndThePageSayWhatTheyLeaveOut() throws IOException {
        String report = report(sim -> {
            sim.host("a").run(() -> LOG.warn("out of stock"));
            chatter(sim);
            assertThat(sim.warnings()).isEmpty();
        });

        assertThat(report).contains("WARN a: out of stock").containsPattern("leaves out [0-9,]+ events from before");
        Path page = output.resolve(id.folder()).resolve("timeline.html");
        assertThat(Files.size(page)).isLessThan(2 * Recorder.BYTES);
        assertThat(Files.readString(page).contains("The timeline leaves out")).isTrue();
    }

    @Test
    void twoRunsAreFoundToPartAtAnEventThatTheTimelineWouldLeaveOut() {
        int[] runs = {0};

        String report = report(sim -> {
            sim.host("a").schedule(ofMillis(15), () -> LOG.debug("run number {}", ++runs[0]));
            chatter(sim);
            Run.of(sim).world().trace().mix(runs[0]);
        });

        assertThat(report).contains("not deterministic").containsPattern("run 1 +0.015000000s  a  run number");
    }

    /** Logs some 24 MB, in more lines than there may be warnings. */
    private static void chatter(Simulation sim) {
        String line = "x".repeat(2_000);
        sim.host("a").every(ofMillis(1), () -> LOG.debug(line));
        sim.runFor(ofSeconds(12));
    }

    private Outcome loseAWriteAndGoOn(int writes) {
        return Runs.run(sim -> {
            Relay relay = loseAWrite(sim);
            for (int i = 0; i < writes; i++) {
                relay.put("chest", "x", String.valueOf(i));
            }
        });
    }

    private Relay loseAWrite(Simulation sim) {
        recorder = new Recorder(Run.of(sim).world().trace(), SMALL, false);
        // The copies' versions catch up, so that only the comparison at the end sees the loss.
        sim.ignore(Invariant.PUBLISHED_STATES);
        Relay relay = new Relay(sim, "chest");
        relay.put("chest", "ore", "5");
        sim.partition(sim.host("gateway"), sim.host("bob"));
        relay.put("chest", "ore", "6");
        sim.heal();
        return relay;
    }
}
