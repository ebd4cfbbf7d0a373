package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A handover that has to wait, or whose worker is stopped before it ends. */
@Tag("A4")
class InterruptedHandoverTest {
    Cluster cluster;
    Worker from;
    Worker to;
    Replicas<Boss> boss;

    @BeforeEach
    void spawnABoss(Simulation sim) {
        cluster = Boss.CLUSTER.start(sim);
        from = cluster.worker(1);
        to = cluster.worker(2);
        boss = Boss.spawnIn(cluster);
    }

    @SimTest(seeds = 1)
    void aWorkerSaysWhichHandoverItWaitsFor(Simulation sim) {
        cluster.coordinator().pause();

        cluster.handOver(boss, to);
        assertThat(from.pendingWork()).contains("a way to hand 'boss' to worker-2");

        sim.runFor(ofMillis(100));
        assertThat(from.pendingWork()).contains("the coordinator's ruling on the handover of 'boss'");
    }

    @SimTest(seeds = 1)
    void aWorkerThatIsStoppedFirstTakesWhatItHasClaimed(Simulation sim) {
        Link rulings = sim.link(cluster.coordinator().host(), to.host());
        Boss copy = boss.on(to);
        rulings.hold();
        cluster.handOver(boss, to);
        sim.runFor(ofMillis(100));

        to.stop();
        sim.runFor(ofMillis(500));
        rulings.release();
        sim.runUntil("worker-2 has stopped", () -> !to.isRunning());

        assertThat(copy.log).contains("gained as authority");
    }

    @SimTest(seeds = 1)
    void manyHandoversAreSpreadOverTicks(Simulation sim) {
        List<Replicas<Boss>> horde = IntStream.range(0, 65)
                .mapToObj(n -> cluster.spawn("boss " + n, Boss.class))
                .toList();
        cluster.settle();
        cluster.coordinator().pause();

        horde.forEach(each -> cluster.handOver(each, to));
        cluster.tick();
        assertThat(horde).filteredOn(Replicas::hasAuthority).hasSize(1);

        cluster.tick();
        assertThat(horde).noneMatch(Replicas::hasAuthority);
    }
}
