package dev.replicheck.specs.persistence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("P7")
class WrongStoreTest {
    private Cluster cluster;
    private Worker worker;
    private Replicas<Vault> vault;

    @BeforeEach
    void saveOneDeposit(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).players("alice").start(sim);
        worker = cluster.worker(1);
        vault = cluster.spawn(Vault.named("vault"));
        vault.onAuthority(Vault::deposit);
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void aWorkerOnAnEmptyStoreIsRefusedAndNothingIsLost(Simulation sim) {
        worker.restartOn(cluster.store().blank());
        sim.runFor(ofSeconds(1));
        assertThat(worker.pendingWork().orElseThrow())
                .contains("worker-1 has a blank store, and the coordinator has the cluster's store");

        worker.restart();
        cluster.settle();
        assertThat(vault.latest().deposits.get()).isOne();
    }

    @SimTest(seeds = 1)
    void aWorkerOnABackupOfTheRunningStoreIsRefused(Simulation sim) {
        ClusterStore backup = cluster.store().copy();
        vault.onAuthority(Vault::deposit);
        cluster.settle();

        worker.restartOn(backup);
        sim.runFor(ofSeconds(15));
        assertThat(worker.pendingWork().orElseThrow()).contains("which is an older copy");

        sim.heal();
        cluster.settle();
        assertThat(vault.on(worker).deposits.get()).isEqualTo(2);
    }

    @Tag("sockets")
    @SimTest(seeds = 1)
    void aNewWorkerIsRefusedByACoordinatorOnTheWrongStore(Simulation sim) {
        cluster.coordinator().restartOn(cluster.store().blank());
        worker.restart();
        sim.runFor(ofSeconds(1));
        assertThat(worker.pendingWork().orElseThrow()).contains("the coordinator has a blank store");

        sim.heal();
        cluster.settle();
        assertThat(vault.on(cluster.client("alice")).deposits.get()).isOne();
    }

    @SimTest(seeds = 2)
    void runningNodesWaitOutACoordinatorOnTheWrongStoreAndKeepEvenWhatIsNotSaved(Simulation sim) {
        vault.onAuthority(it -> it.open.set(true));
        for (ClusterStore wrong :
                List.of(cluster.store().blank(), cluster.store().copy())) {
            cluster.coordinator().restartOn(wrong);
            sim.runFor(ofSeconds(15));
            assertThat(worker.pendingWork().orElseThrow()).contains("different stores");
            assertThat(vault.on(cluster.client("alice")).open.get()).isTrue();

            cluster.coordinator().restart();
            cluster.settle();
            assertThat(vault.on(worker).open.get()).isTrue();
        }
    }

    @SimTest(seeds = 1)
    void aGatewayTakesNoCoordinatorsWordUntilAWorkerHasVouchedForItsStore(Simulation sim) {
        worker.pause();
        cluster.coordinator().restartOn(cluster.store().blank());
        sim.runFor(ofSeconds(8));

        assertThat(vault).isOn(cluster.client("alice"));
    }

    @SimTest(seeds = 1)
    void aWorkerJoinsThroughAStoreThatIsSlowerThanItsHandshake(Simulation sim) {
        cluster.store().slow(ofSeconds(7));
        Worker newcomer = cluster.addWorker();

        sim.runFor(ofSeconds(45));

        assertThat(newcomer.isReady()).isTrue();
    }
}
