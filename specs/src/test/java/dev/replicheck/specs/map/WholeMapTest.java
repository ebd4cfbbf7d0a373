package dev.replicheck.specs.map;

import static dev.replicheck.testkit.cluster.Recording.added;
import static dev.replicheck.testkit.cluster.Recording.removed;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Joins, reconnects and handovers, where a copy gets the whole map and reports only what is new to it. */
class WholeMapTest {
    @SimTest(seeds = 3)
    @Tag("M9")
    @Tag("M13")
    void aJoinerGetsTheCurrentContentsOnceFromTheGateway(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.links(Links.mobile()).start(sim);
        Replicas<Chest> chest = Chest.holding(cluster, "ore", "rope");
        chest.onAuthority(it -> it.slots.put(1, "ingot"));
        chest.onAuthority(it -> it.slots.remove(2));
        cluster.settle();
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);
        Wiretap wire = cluster.tap().about(chest);

        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(changes).on(bob).containsExactly(added(1, "ingot"));
        assertThat(wire.to(bob)).sawText("ingot").neverSawText("rope");
        assertThat(wire.from(cluster.worker(1))).sawNothing();
    }

    @SimTest(seeds = 10)
    @Tag("M13")
    void clientsThatJoinInMidStreamMissNothingAndSeeNothingTwice(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.links(Links.hostile()).start(sim);
        Replicas<Chest> chest = Chest.holding(cluster);
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);

        for (int slot = 0; slot < 60; slot++) {
            chest.onAuthority(it -> it.slots.add(it.slots.size(), "coin"));
            if (slot % 15 == 0) {
                cluster.join("player-" + slot);
            }
            cluster.tick();
        }
        cluster.settle();

        List<MapChange<Integer, String>> everyCoin = changes.on(cluster.worker(1));
        assertThat(everyCoin).hasSize(60);
        assertThat(cluster.clients())
                .hasSize(5)
                .allSatisfy(client -> assertThat(changes).on(client).containsExactlyInAnyOrderElementsOf(everyCoin));
    }

    @SimTest(seeds = 3)
    @Tag("M9")
    void aReconnectRaisesOnlyTheDifferenceWithRemovalsFirst(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.start(sim);
        Replicas<Chest> chest = Chest.holding(cluster, "ore", "rope", "gem");
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);
        List<GameNode> proxies = List.of(cluster.worker(2), cluster.client("alice"));

        proxies.forEach(proxy -> sim.isolate(proxy.host()));
        chest.onAuthority(it -> it.slots.put(1, "ingot"));
        cluster.tick();
        chest.onAuthority(it -> it.slots.put(1, "sword"));
        chest.onAuthority(it -> it.slots.remove(3));
        sim.runFor(ofMillis(100));
        sim.reset(cluster.worker(1).host(), cluster.worker(2).host());
        sim.reset(cluster.gateway(1).host(), cluster.client("alice").host());
        sim.heal();
        cluster.settle();

        assertThat(proxies)
                .allSatisfy(proxy ->
                        assertThat(changes).on(proxy).containsExactly(removed(3, "gem"), updated(1, "ore", "sword")));
    }

    @SimTest(seeds = 3)
    @Tag("M9")
    @Tag("M14")
    void aHandoverCarriesTheWholeMapAndRaisesNothing(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.workers(3).start(sim);
        Replicas<Chest> chest = Chest.holding(cluster, "ore", "rope");
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);

        cluster.handOver(chest, cluster.worker(2));
        cluster.settle();

        assertThat(chest).hasAuthority(cluster.worker(2));
        assertThat(chest.on(cluster.worker(2)).slots).containsOnly(entry(1, "ore"), entry(2, "rope"));
        assertThat(changes).isEmpty();
    }

    @SimTest(seeds = 3)
    @Tag("M14")
    void aChangeThatTheOldWorkerCouldNotSendStillReachesEveryProxy(Simulation sim) {
        Cluster cluster = Chest.CLUSTER.workers(3).start(sim);
        Replicas<Chest> chest = Chest.holding(cluster, "ore");
        Recording<MapChange<Integer, String>> changes = chest.changesOf(it -> it.slots);

        sim.partition(cluster.worker(1).host(), cluster.gateway(1).host());
        sim.partition(cluster.worker(1).host(), cluster.worker(3).host());
        chest.onAuthority(it -> it.slots.put(2, "gem"));
        cluster.handOver(chest, cluster.worker(2));
        sim.runFor(ofSeconds(1));

        assertThat(changes.nodes()).hasSize(4);
        assertThat(changes).hasOnEveryCopy(added(2, "gem"));
    }
}
