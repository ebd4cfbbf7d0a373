package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** What is asked of a paused worker waits for its turn, and can undo whatever a step saw in the meantime. */
class BacklogTest {
    static final class Crate extends NetworkBehaviour {}

    @SimTest
    void noHandoverIsDrawnBehindAStopThatIsStillQueued(Simulation sim) {
        sim.replay("1")
                .calm()
                .at("100ms")
                .step("pause", "worker-1", "1s")
                .at("200ms")
                .step("clean restart", "worker-1")
                .at("end of pause", "", 1)
                .step("hand over", "crate", "worker-2");
        Cluster cluster = Cluster.of(Game.of(Crate.class)).workers(2).start(sim);
        Replicas<Crate> crate = cluster.spawn(Spawn.of("crate", Crate.class).on("worker-1"));
        cluster.settle();

        sim.explore().faults(cluster.everyFault()).runFor(ofSeconds(2));

        // The third step is dropped, since it would run after the stop and be an ignored write.
        assertThat(crate).hasEpoch(1);
    }
}
