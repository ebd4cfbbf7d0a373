package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;

class ClusterStoreTest {
    private Cluster cluster;
    private ClusterStore store;
    private Replicas<Vault> vault;
    private PendingSave save;

    @BeforeEach
    void startWithASavedVault(Simulation sim) {
        cluster = Cluster.of(GAME).workers(2).start(sim);
        store = cluster.store();
        vault = cluster.spawn(Vault.SAVED);
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void aFailingStoreKeepsNothing(Simulation sim) {
        store.fail();
        writeAndSave();
        sim.runFor(ofSeconds(2));
        assertThat(store.saves(vault)).isEqualTo(1);

        store.heal();
        cluster.settle();
        assertThat(store.saves(vault)).isEqualTo(2);
    }

    @SimTest(seeds = 1)
    void aLostReplyLeavesTheWorkerWaitingForASaveThatHappened(Simulation sim) {
        store.loseReplies();
        writeAndSave();
        sim.runFor(ofMillis(900));

        assertThat(store.saves(vault)).isEqualTo(2);
        assertThat(save.isSaved()).isFalse();
    }

    @SimTest(seeds = 1)
    void aSlowStoreAnswersLate(Simulation sim) {
        store.slow(ofSeconds(1));
        Duration start = sim.now();
        writeAndSave();

        sim.runUntil("the save ends", save::isSaved);

        assertThat(sim.now().minus(start)).isBetween(ofSeconds(1), ofMillis(1600));
    }

    @SimTest(seeds = 2)
    void aHeldSaveArrivesAfterTheNextWorkersAndIsRefused(Simulation sim) {
        store.hold(cluster.worker(1));
        vault.onAuthority(it -> it.gold.set(1));
        cluster.handOver(vault, cluster.worker(2));
        sim.runUntil(
                "worker-2 saves", () -> store.versionOf(vault).orElseThrow().epoch() == 2);

        store.heal();
        sim.runFor(ofMillis(10));

        assertThat(store.refusedSaves(vault)).isPositive();
    }

    @SimTest(seeds = 1)
    void aDespawnDeletesTheRecordAndKeepsItsVersion(Simulation sim) {
        assertThat(store.contains(vault)).isTrue();

        vault.despawn();
        cluster.settle();

        assertThat(store.recordOf(vault)).isEmpty();
        assertThat(store.versionOf(vault)).isPresent();
    }

    private void writeAndSave() {
        vault.onAuthority(it -> {
            it.gold.set(1);
            save = it.whenSaved();
        });
    }
}
