package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;

class OverlappingClusterFaultsTest {
    @SimTest(seeds = 1)
    void aStoreFaultOutlastsAShorterOne(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED);
        cluster.settle();
        ClusterStore store = cluster.store();
        int saves = store.saves(vault);

        for (int seconds : new int[] {4, 1}) {
            sim.inject(Fault.of("fail", step -> {
                store.fail();
                step.undoAfter(ofSeconds(seconds), store::heal);
            }));
        }
        vault.onAuthority(it -> it.gold.set(1));

        sim.runFor(ofSeconds(3));
        assertThat(store.saves(vault)).isEqualTo(saves);
        sim.runFor(ofSeconds(3));
        assertThat(store.saves(vault)).isGreaterThan(saves);
    }

    @SimTest(seeds = 1)
    void aPastedPlanLosesALeaseToTheLongerOfTwoIsolations(Simulation sim) {
        sim.replay("1")
                .at("0ms")
                .step("cut worker off", "worker-1", "17s")
                .at("1s")
                .step("long isolation", "worker-1", "2s");
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED.on("worker-1"));
        cluster.settle();

        sim.explore().faults(cluster.lostLeases(), Faults.longPartitions()).runFor(ofSeconds(16));

        assertThat(vault.latest().binding().line()).isEqualTo(2);
    }
}
