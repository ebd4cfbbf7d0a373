package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.ArrayList;
import java.util.List;

class ReplicasTest {
    private static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(2).players("bob");

    @SimTest(seeds = 3)
    void inMidHandoverReadsAnswerAndWritesWaitInOrder(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        chest.onAuthority(it -> it.gold.set(1));
        cluster.handOver(chest, cluster.worker(2));
        sim.runUntil("the chest freezes", () -> !chest.hasAuthority());

        chest.onAuthority(it -> it.gold.set(it.gold.get() + 2));
        chest.onAuthority(it -> it.gold.set(it.gold.get() * 10));

        assertThat(chest.latest().gold.get()).isEqualTo(1);
        assertThatThrownBy(chest::authority).hasMessageContaining("frozen on worker-1");
        cluster.settle();
        assertThat(chest.on(cluster.client("bob")).gold.get()).isEqualTo(30);
    }

    @SimTest(seeds = 1)
    void theLatestStateShowsUnsentWritesAndRefusesNewOnes(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn(Spawn.of("chest", Chest.class).on("worker-2"));
        cluster.settle();

        chest.onAuthority(it -> it.gold.set(5));

        assertThat(chest.latest().gold.get()).isEqualTo(5);
        assertThatThrownBy(() -> chest.latest().gold.set(6)).hasMessageContaining("read-only");
    }

    @SimTest(seeds = 2)
    void afterACrashTheLatestStateIsTheOneThatComesBack(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED.init(it -> it.gold.set(1)));
        cluster.settle();
        cluster.store().fail();
        vault.onAuthority(it -> it.gold.set(2));
        sim.runFor(ofMillis(100));
        Vault seenBefore = vault.latest();

        cluster.worker(1).crash();
        cluster.store().heal();

        assertThat(vault.on(cluster.worker(2)).gold.get()).isEqualTo(2);
        assertThat(seenBefore.gold.get()).isEqualTo(2);
        sim.always(
                "the saved state", () -> assertThat(vault.latest().gold.get()).isEqualTo(1));
        cluster.settle();
        assertThat(vault).hasAuthority(cluster.worker(2));
    }

    @SimTest(seeds = 1)
    void aSaveThatArrivesAfterACrashShowsInANewViewAndLeavesTheLastAlone(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED.init(it -> it.gold.set(1)));
        cluster.settle();
        cluster.store().hold(cluster.worker(1));
        vault.onAuthority(it -> {
            it.gold.set(2);
            it.whenSaved();
        });
        sim.runFor(ofMillis(100));
        cluster.worker(1).crash();
        Vault beforeTheSave = vault.latest();

        cluster.store().heal();
        sim.runFor(ofMillis(100));

        assertThat(vault.latest().gold.get()).isEqualTo(2);
        assertThat(beforeTheSave.gold.get()).isEqualTo(1);
    }

    @SimTest(seeds = 2)
    void anEntityThatIsLostKeepsItsLastStateAndDropsWaitingCode(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        chest.onAuthority(it -> it.gold.set(4));
        cluster.settle();

        cluster.worker(1).crash();
        chest.onAuthority(it -> it.gold.set(5));
        cluster.settle();

        assertThat(chest).isGone();
        assertThat(chest.latest().gold.get()).isEqualTo(4);
    }

    @SimTest(seeds = 1)
    void theLastOfTwoHandoversWins(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        cluster.handOver(chest, cluster.worker(2));
        cluster.handOver(chest, cluster.worker(1));
        cluster.settle();

        assertThat(chest).hasAuthority(cluster.worker(1));
    }

    @SimTest(seeds = 1)
    void codeRunsOnlyOnANodeThatIsAwakeAndHoldsACopy(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Client bob = cluster.client("bob");
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        List<String> ranOn = new ArrayList<>();

        assertThat(chest.runOn(bob, it -> ranOn.add("too early"))).isFalse();
        assertThatThrownBy(() -> chest.on(bob)).hasMessageContaining("bob holds no copy of chest", "settle()");
        cluster.settle();
        assertThat(chest.runOn(bob, it -> ranOn.add(it.node().name()))).isTrue();
        bob.pause();
        assertThat(chest.runOn(bob, it -> ranOn.add("paused"))).isFalse();

        assertThat(ranOn).containsExactly("bob");
    }

    @SimTest(seeds = 1)
    void anEntityThatGameCodeSpawnedCanBeFound(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Worker worker = cluster.worker(2);
        worker.run(() -> worker.node().spawn("chest", Chest.class));
        cluster.spawn(Vault.SAVED);

        Replicas<Chest> chest = cluster.find("chest", Chest.class);
        assertThat(cluster.all(Chest.class)).containsExactly(chest);
        assertThat(cluster.find(chest.ref(), Chest.class)).contains(chest);

        chest.despawn();
        cluster.settle();
        assertThat(cluster.find(chest.ref(), Chest.class)).isEmpty();
    }
}
