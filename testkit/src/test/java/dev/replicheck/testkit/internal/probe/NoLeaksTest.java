package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.probe.*;
import dev.replicheck.runtime.internal.wire.*;
import dev.replicheck.runtime.internal.wire.StateMessage.*;
import dev.replicheck.testkit.Simulation;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I11")
class NoLeaksTest {
    @Test
    void listenersMayNotPileUpWithEachGainOfAuthority() {
        assertThat(breachOf("I11", sim -> regain(sim, 1, 1, 1)))
                .contains("chest gets more listeners each time worker-1 gains authority, and has 2 now");
    }

    @Test
    void aListenerMayBeAddedOnceAndStay() {
        assertPasses(sim -> regain(sim, 1, 0, 0, 0));
    }

    @Test
    void aStoppedNodeLeavesNoTimer() {
        assertThat(breachOf("I11", sim -> new FakeCluster(sim).watch.stopped("worker-1", 2)))
                .endsWith("worker-1 has stopped, and still has 2 timers");
    }

    @Test
    void aGameMayHaveManyTimersButNotEverMore() {
        assertPasses(sim -> new FakeCluster(sim).watch.settled("worker-1", Map.of("timers", 100)));

        assertThat(breachOf("I11", sim -> new FakeCluster(sim).watch.settled("worker-1", Map.of("timers", 600))))
                .contains("worker-1 has 600 timers");
    }

    @Test
    void aTableMayListWhatLeftRecentlyButNotWhatLeftLongAgo() {
        assertPasses(sim -> afterVisitors(sim, 10).settled("worker-1", Map.of("sessions", 50)));

        assertThat(breachOf("I11", sim -> afterVisitors(sim, 200).settled("worker-1", Map.of("sessions", 50))))
                .endsWith("worker-1 has 50 sessions, for only 1 entities and 1 nodes");
    }

    private static ClusterWatch afterVisitors(Simulation sim, int seconds) {
        ClusterWatch watch = new FakeCluster(sim).watch;
        for (int i = 0; i < 50; i++) {
            watch.client("guest-" + i, "guest-" + i, 21);
            watch.stopped("guest-" + i, 0);
        }
        sim.host("worker-1").every(ofSeconds(1), () -> {});
        sim.runFor(ofSeconds(seconds));
        return watch;
    }

    /** Each gain's hooks add this many listeners, and none is ever cancelled. */
    private static void regain(Simulation sim, int... added) {
        FakeCopy chest = new FakeCluster(sim).chest;
        for (int i = 0; i < added.length; i++) {
            int gain = i;
            sim.host("worker-1").run(() -> {
                chest.probe.lost(CopyProbe.Loss.HANDOVER);
                chest.probe.gained(1, 2 + gain);
                chest.listeners += added[gain];
            });
        }
    }
}
