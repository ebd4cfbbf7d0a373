package dev.replicheck.specs.persistence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What a worker was doing for its saved entities when it lost its lease. */
@Tag("A7")
class LostLeaseTest {
    Cluster cluster;
    Worker first;
    Worker second;
    Replicas<Vault> vault;

    @BeforeEach
    void spawnAVaultOnTheFirstWorker(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).start(sim);
        first = cluster.worker(1);
        second = cluster.worker(2);
        vault = cluster.spawn(Vault.named("vault"));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void itDropsAnEntityAsSoonAsItSeesItRestoredElsewhere(Simulation sim) {
        Vault old = vault.on(first);

        sim.partition(first.host(), cluster.coordinator().host());
        sim.runFor(ofSeconds(15));

        assertThat(vault).hasAuthority(second);
        assertThat(old.entity().isActive()).isFalse();
        assertThat(vault.on(first).binding().line()).isEqualTo(2);
    }

    @SimTest(seeds = 2)
    void itGivesUpItsSaves(Simulation sim) {
        cluster.store().hold(first);
        vault.onAuthority(Vault::deposit);
        loseTheLease(sim, first);
        assertThat(first.pendingWork()).isEmpty();

        sim.runFor(ofSeconds(60));
        cluster.store().heal();
        sim.runFor(ofSeconds(1));

        // Only the attempt from before it heard.
        assertThat(cluster.store().refusedSaves(vault)).isOne();
    }

    @SimTest(seeds = 2)
    void itGivesUpItsRestores(Simulation sim) {
        cluster.store().hold(second);
        first.stop();
        sim.runFor(ofSeconds(1));
        Worker third = cluster.addWorker();

        loseTheLease(sim, second);

        assertThat(vault).hasAuthority(third);
        assertThat(second.pendingWork()).isEmpty();
    }

    private void loseTheLease(Simulation sim, Worker worker) {
        sim.isolate(worker.host());
        sim.runFor(ofSeconds(15));
        sim.heal(worker.host());
        sim.runFor(ofSeconds(5));
    }
}
