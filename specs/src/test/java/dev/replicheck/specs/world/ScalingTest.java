package dev.replicheck.specs.world;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("A6")
class ScalingTest {
    private Cluster cluster;
    private Replicas<Crate> crate;

    @BeforeEach
    void spawnACrateOnTheFirstOfTwoWorkers(Simulation sim) {
        cluster = Cluster.of(Game.of(Crate.class)).workers(2).players("alice").start(sim);
        crate = cluster.spawn(Crate.named("crate").at(Vec3.ZERO).init(it -> it.goods.put("ore", 3)));
        cluster.settle();
    }

    @Tag("A5")
    @SimTest(seeds = 2)
    void withoutContainersAWorkerThatJoinsGhostsEveryEntityAndCanTakeOne() {
        Worker newcomer = cluster.addWorker();
        cluster.settle();
        assertThat(crate).isOn(cluster.worker(2), newcomer);

        cluster.handOver(crate, newcomer);
        cluster.settle();

        assertThat(crate).hasAuthority(newcomer).hasConverged();
    }

    @SimTest(seeds = 3)
    void aWorkerThatDrainsLeavesWithNothingLost() {
        Worker leaver = cluster.worker(1);
        Crate seenByAlice = crate.on(cluster.client("alice"));

        crate.onAuthority(it -> it.goods.put("gold", 1));
        leaver.drain();
        cluster.settle();

        assertThat(leaver.isRunning()).isFalse();
        assertThat(crate).hasAuthority(cluster.worker(2));
        assertThat(seenByAlice.goods).containsOnly(entry("ore", 3), entry("gold", 1));
    }

    @SimTest(seeds = 2)
    void aDrainNamesAnEntityThatCannotMigrateAndWaitsForIt(Simulation sim) {
        Worker leaver = cluster.worker(1);
        crate.onAuthority(it -> it.bolted.set(true));

        leaver.drain();
        sim.runFor(ofSeconds(20));
        assertThat(crate).hasAuthority(leaver);
        assertThat(leaver.pendingWork().orElseThrow()).contains("'crate' cannot migrate");
        assertThat(sim.warnings()).singleElement().asString().contains("'crate' cannot migrate");

        crate.onAuthority(it -> it.bolted.set(false));
        cluster.settle();
        assertThat(crate).hasAuthority(cluster.worker(2));
        assertThat(leaver.isRunning()).isFalse();
    }

    @SimTest(seeds = 2)
    void whenAllWorkersDrainTheEntityWaitsForANewOne(Simulation sim) {
        cluster.workers().forEach(Worker::drain);
        sim.runFor(ofSeconds(5));

        Worker newcomer = cluster.addWorker();
        cluster.settle();

        assertThat(crate).hasAuthority(newcomer);
        assertThat(crate.on(newcomer).goods).containsEntry("ore", 3);
    }

    @SimTest(seeds = 10)
    void noWriteIsLostWhileWorkersComeAndGo(Simulation sim) {
        List<Integer> deposits = new ArrayList<>();

        sim.explore()
                .action("deposit", integers().between(1, 9), count -> {
                    deposits.add(count);
                    crate.onAuthority(it -> it.goods.merge("ore", count, Integer::sum));
                })
                .faults(cluster.scaling(), cluster.handovers(), partitions(), resets())
                .runFor(ofSeconds(8));

        assertThat(crate.latest().goods).containsEntry("ore", deposits.stream().reduce(3, Integer::sum));
    }
}
