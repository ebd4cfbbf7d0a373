package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static dev.replicheck.testkit.cluster.Recording.added;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;

class AssertionsTest {
    private static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(2).players("bob");

    @SimTest(seeds = 2)
    void eventsAndBytesCanBeAssertedOn(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Client bob = cluster.client("bob");
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        cluster.settle();

        // docs:begin cluster-assertions
        var changes = chest.changesOf(it -> it.slots);
        Wiretap toBob = cluster.tap().to(bob).about(chest);

        chest.onAuthority(it -> {
            it.slots.put(1, "ore");
            it.slots.put(1, "gem");
        });
        cluster.settle();

        assertThat(changes).on(chest.authority()).containsExactly(added(1, "ore"), updated(1, "ore", "gem"));
        assertThat(changes).on(bob).containsExactly(added(1, "gem"));
        assertThat(toBob).sawAtMost(100).sawText("gem").neverSawText("ore");
        // docs:end cluster-assertions

        Client late = cluster.join("late");
        cluster.settle();
        assertThat(changes).on(late).containsExactly(added(1, "gem"));
    }

    @SimTest(seeds = 1)
    void aDivergenceShowsTheKeysThatDifferOnEachCopy(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn(Spawn.of("chest", Chest.class).init(it -> it.slots.put(1, "same")));
        assertThatThrownBy(() -> assertThat(chest).hasConverged()).hasMessageContaining("should hold chest");
        cluster.settle();

        chest.onAuthority(it -> it.slots.put(3, "100% ore"));

        assertThatThrownBy(() -> assertThat(chest).hasConverged())
                .hasMessageContainingAll("on worker-2", "on bob", "slots[3]", "100% ore")
                .hasMessageNotContaining("same");
        assertThatThrownBy(() -> assertThat(cluster).hasConverged()).hasMessageContaining("slots[3]");
    }

    @SimTest(seeds = 1)
    void failuresAboutAuthorityAndHoldersSayWhatIsSo(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Client bob = cluster.client("bob");
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        assertThatThrownBy(() -> assertThat(chest).hasAuthority(cluster.worker(2)))
                .hasMessage("Expected worker-2 to be the authority of chest, but worker-1 is");
        assertThatThrownBy(() -> assertThat(chest).hasNoAuthority()).hasMessageEndingWith("worker-1 can write");
        assertThatThrownBy(() -> assertThat(chest).hasEpoch(2)).hasMessageEndingWith("at epoch 2, but it is at 1");
        assertThatThrownBy(() -> assertThat(chest).isOn(bob))
                .hasMessage("Expected chest to be on [bob], but it is on [worker-1]");
        assertThatThrownBy(() -> assertThat(chest).isNotOn(cluster.worker(1))).hasMessageContaining("not to be on");
        assertThatThrownBy(() -> assertThat(chest).isGone()).hasMessageEndingWith("it is on [worker-1]");

        chest.despawn();
        assertThatThrownBy(() -> assertThat(chest).hasConverged()).hasMessageEndingWith("no worker holds it");
        assertThatThrownBy(() -> assertThat(chest).hasAuthority(cluster.worker(1)))
                .hasMessageContaining("despawned");
    }

    @SimTest(seeds = 1)
    void failuresAboutEventsAndBytesShowWhatHappened(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        cluster.settle();
        Recording<Integer> gold = chest.valuesOf(it -> it.gold);
        Wiretap tap = cluster.tap().to(cluster.client("bob"));
        assertThatThrownBy(() -> assertThat(tap).sawAtMost(100)).hasMessageEndingWith("but saw nothing");

        chest.onAuthority(it -> it.gold.set(1));
        chest.onAuthority(it -> it.gold.set(2));
        chest.onAuthority(it -> it.slots.put(1, "ore"));
        cluster.settle();

        assertThatThrownBy(() -> assertThat(gold).hasOnEveryCopy(2))
                .hasMessage("Expected [2] on every copy, but\n  worker-1 raised [1, 2]");
        assertThatThrownBy(() -> assertThat(tap).sawNothing()).hasMessageContaining("Delta from gateway-1 to bob");
        assertThatThrownBy(() -> assertThat(tap).sawAtMost(5)).hasMessageStartingWith("Expected from 1 to 5 bytes");
        assertThatThrownBy(() -> assertThat(tap).sawAtLeast(500)).hasMessageStartingWith("Expected at least 500");
        assertThatThrownBy(() -> assertThat(tap).neverSawText("ore")).hasMessageStartingWith("Expected no text");
        assertThatThrownBy(() -> assertThat(tap).sawText("gem")).hasMessageStartingWith("Expected the text");
        gold.clear();
        assertThat(gold).isEmpty();
    }
}
