package dev.replicheck.specs.persistence;

import static dev.replicheck.testkit.cluster.Recording.removed;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

class RestoreTest {
    private Cluster cluster;
    private ClusterStore store;
    private Worker first;
    private Replicas<Vault> vault;

    @BeforeEach
    void spawnAVaultOnTheFirstWorker(Simulation sim) {
        cluster = Cluster.of(Vault.GAME).workers(2).players("alice").start(sim);
        store = cluster.store();
        first = cluster.worker(1);
        vault = cluster.spawn(Vault.named("vault").init(Vault::deposit));
        cluster.settle();
    }

    @Tag("M9")
    @SimTest(seeds = 2)
    void aRestoreRaisesEventsOnlyForTheKeysThatGoBackRemovalsFirst(Simulation sim) {
        Client alice = cluster.client("alice");
        vault.onAuthority(it -> it.coins.put("iron", 9));
        cluster.settle();
        vault.onAuthority(it -> it.coins.putAll(Map.of("gold", 2, "tin", 5)));
        sim.runUntil(
                "alice sees the unsaved writes", () -> vault.on(alice).coins.containsKey("tin"));
        Vault copy = vault.on(alice);
        Recording<MapChange<String, Integer>> changes = vault.changesOf(it -> it.coins);

        first.crash();
        cluster.settle();

        assertThat(changes).on(alice).containsExactly(removed("tin", 5), updated("gold", 2, 1));
        assertThat(vault.on(alice)).isSameAs(copy);
        assertThat(copy.binding().line()).isEqualTo(2);
    }

    @Tag("P3")
    @SimTest(seeds = 2)
    void aRestoreFencesTheRecordAgainstTheWorkerThatLostIt(Simulation sim) {
        store.hold(first);
        sim.isolate(first.host());
        vault.onAuthority(Vault::deposit);
        sim.runUntil(
                "the record is read", () -> store.versionOf(vault).orElseThrow().epoch() == 2);
        assertThat(store.saves(vault)).isOne();

        sim.heal();
        cluster.settle();

        assertThat(store.refusedSaves(vault)).isPositive();
        assertThat(vault.latest().deposits.get()).isOne();
    }

    @Tag("P3")
    @SimTest(seeds = 2)
    void aLateSaveDoesNotBringADeletedRecordBack(Simulation sim) {
        store.hold(first);
        vault.onAuthority(Vault::deposit);
        cluster.handOver(vault, cluster.worker(2));
        sim.runFor(ofMillis(100));
        vault.despawn();
        sim.runUntil("the record is deleted", () -> !store.contains(vault));

        store.heal();
        cluster.settle();

        assertThat(store.refusedSaves(vault)).isPositive();
        assertThat(store.contains(vault)).isFalse();
    }

    @Tag("P3")
    @SimTest(seeds = 2)
    void aSaveWhoseReplyWasLostSucceedsWhenItIsRepeated(Simulation sim) {
        store.loseReplies();
        vault.onAuthority(Vault::deposit);
        sim.runUntil("the store has the save", () -> store.saves(vault) == 2);

        store.heal();
        cluster.settle();

        assertThat(store.saves(vault)).isEqualTo(3);
        assertThat(store.refusedSaves(vault)).isZero();
    }

    @Tag("P3")
    @SimTest(seeds = 10)
    void fieldsThatAreWrittenTogetherAreRestoredTogether(Simulation sim) {
        sim.always(
                "the coins match the deposits",
                () -> assertThat(vault.latest().coins.get("gold"))
                        .isEqualTo(vault.latest().deposits.get()));

        sim.explore()
                .action("deposit", () -> vault.onAuthority(Vault::deposit))
                .faults(cluster.storeFaults(), cluster.crashes(), cluster.handovers())
                .runFor(ofSeconds(10));
    }

    @Tag("A6")
    @SimTest(seeds = 2)
    void aDrainWaitsForARestoreAndHandsItsEntityOn(Simulation sim) {
        Worker second = cluster.worker(2);
        store.hold(second);
        first.stop();
        sim.runFor(ofSeconds(1));
        Worker third = cluster.addWorker();

        second.drain();
        sim.runFor(ofSeconds(1));
        assertThat(second.isRunning()).isTrue();
        store.heal();
        cluster.settle();

        assertThat(vault).hasAuthority(third);
        assertThat(vault.latest().binding().line()).isEqualTo(2);
    }
}
