package dev.replicheck.specs.authority;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;

/** The steps of a handover, a save and a restore are announced as moments, so that plans can strike exactly there. */
class MomentsTest {
    static final String SEED = "0000000000000001";

    final List<String> reached = new ArrayList<>();

    @SimTest
    void aHandoverAnnouncesEachOfItsSteps(Simulation sim) {
        sim.replay(SEED)
                .at("handover.freeze", "boss", 1)
                .step("note", "frozen")
                .at("handover.received", "boss", 1)
                .step("note", "received")
                .at("handover.claim", "worker-2", 1)
                .step("note", "claimed")
                .at("handover.won", "boss", 1)
                .step("note", "won");
        Cluster cluster = Boss.CLUSTER.start(sim);

        cluster.handOver(Boss.spawnIn(cluster), cluster.worker(2));
        sim.explore().action("note", Arbitraries.strings(), reached::add).runFor(ofSeconds(1));

        assertThat(reached).containsExactly("frozen", "received", "claimed", "won");
    }

    @SimTest
    void soDoASaveAndARestore(Simulation sim) {
        sim.replay(SEED)
                .at("save", "boss", 1)
                .step("note", "saving")
                .at("saved", "boss", 1)
                .step("note", "saved")
                .at("1s")
                .step("crash")
                .at("restore", "boss", 1)
                .step("note", "restored");
        Cluster cluster = Boss.CLUSTER.start(sim);

        cluster.spawn(Spawn.of("boss", Boss.class).persistent());
        sim.explore()
                .action("note", Arbitraries.strings(), reached::add)
                .action("crash", () -> cluster.worker(1).crash())
                .runFor(ofSeconds(20));

        assertThat(reached).containsExactly("saving", "saved", "restored");
    }
}
