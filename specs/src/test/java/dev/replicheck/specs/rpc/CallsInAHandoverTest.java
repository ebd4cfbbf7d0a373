package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A call that meets a handover runs as soon as there is an authority, and does not wait for its caller to repeat it. */
@Tag("R2")
class CallsInAHandoverTest {
    Cluster cluster;
    Worker from;
    Worker to;
    Replicas<Bell> bell;

    @BeforeEach
    void spawnAlicesBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).workers(2).players("alice").start(sim);
        from = cluster.worker(1);
        to = cluster.worker(2);
        bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void theOldWorkerPassesItOnAndTheNewOneKeepsItUntilItKnowsThatItWon(Simulation sim) {
        Link oldWorkersRuling = sim.link(cluster.coordinator().host(), from.host());
        Link winnersRuling = sim.link(cluster.coordinator().host(), to.host());
        oldWorkersRuling.hold();
        winnersRuling.hold();
        cluster.handOver(bell, to);
        sim.runFor(ofMillis(50));

        bell.runOn(cluster.client("alice"), it -> it.ring.call(1));
        sim.runFor(ofMillis(50));
        oldWorkersRuling.release();
        sim.runFor(ofMillis(50));
        winnersRuling.release();
        sim.runUntil("worker-2 has won", bell::hasAuthority);

        assertThat(bell.on(to).heard).containsExactly(1);
    }

    @SimTest(seeds = 2)
    void theWinnerRunsItsOwnCallThatNeverReachedTheOldWorker(Simulation sim) {
        sim.link(to.host(), from.host()).hold();
        bell.runOn(to, it -> it.ringAsWorker.call(1));

        cluster.handOver(bell, to);
        sim.runFor(ofMillis(100));

        assertThat(bell.on(to).heard).containsExactly(1);
    }
}
