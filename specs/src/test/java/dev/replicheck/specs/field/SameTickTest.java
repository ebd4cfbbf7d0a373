package dev.replicheck.specs.field;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Two things in one tick, of the kinds that have broken other replication layers. */
class SameTickTest {
    static final class Stall extends NetworkBehaviour {
        final NetworkMap<Integer, String> goods = new NetworkMap<>();
        final NetworkMap<Integer, Integer> prices = new NetworkMap<>();
        final List<String> log = new ArrayList<>();

        @Override
        protected void onNetworkSpawn() {
            goods.onChanged(change -> log.add(change.toString()));
        }

        @Override
        protected void onNetworkDespawn() {
            log.add("despawn");
        }
    }

    Cluster cluster;
    Client alice;
    Replicas<Stall> stall;
    List<Stall> proxies;

    @BeforeEach
    void spawnAnEmptyStall(Simulation sim) {
        cluster = Cluster.of(Game.of(Stall.class)).workers(3).players("alice").start(sim);
        alice = cluster.client("alice");
        stall = cluster.spawn("stall", Stall.class);
        cluster.settle();
        proxies = List.of(stall.on(cluster.worker(2)), stall.on(cluster.worker(3)), stall.on(alice));
    }

    @SimTest(seeds = 3)
    @Tag("F1")
    void aKeyAddedAsAClientJoinsIsOneEntryAndOneEvent(Simulation sim) {
        Wiretap wire = cluster.tap().about(stall);
        Worker worker = cluster.worker(1);

        // A player joins every 5 ms through the ticks around the write.
        worker.run(() ->
                worker.node().after(ofMillis(20), () -> stall.on(worker).goods.put(1, "fig")));
        List<Client> joiners = new ArrayList<>();
        for (int player = 0; player < 10; player++) {
            joiners.add(cluster.join("player-" + player));
            sim.runFor(ofMillis(5));
        }
        cluster.settle();

        assertThat(joiners).allSatisfy(joiner -> {
            assertThat(stall.on(joiner).goods).containsOnly(entry(1, "fig"));
            assertThat(stall.on(joiner).log).containsExactly("ADDED 1: fig");
        });
        assertThat(joiners)
                .as("the key reached some after their spawn, and others with it")
                .map(joiner -> wire.to(joiner).messages().contains("Delta"))
                .contains(true, false);
    }

    @SimTest(seeds = 1)
    @Tag("F2")
    void aKeyRemovedAndAddedAgainIsOneUpdate() {
        stall.onAuthority(it -> it.goods.put(1, "fig"));
        cluster.settle();

        stall.onAuthority(it -> {
            it.goods.remove(1);
            it.goods.add(1, "date");
        });
        cluster.settle();

        assertThat(proxies).allSatisfy(copy -> {
            assertThat(copy.goods).containsOnly(entry(1, "date"));
            assertThat(copy.log).containsExactly("ADDED 1: fig", "UPDATED 1: fig -> date");
        });
    }

    @SimTest(seeds = 10)
    @Tag("F3")
    void theLastWriteBeforeASilenceArrivesDespitePacketLoss(Simulation sim) {
        Link toAlice = sim.link(cluster.gateway(1).host(), alice.host());

        // A short loss is repaired by retransmission, and a long one by a new connection.
        toAlice.partition();
        stall.onAuthority(it -> it.goods.put(1, "fig"));
        sim.runFor(ofMillis(sim.choose("milliseconds of loss", 100, 8000)));
        assertThat(stall.on(alice).goods).isEmpty();
        toAlice.heal();

        sim.await().untilAsserted(() -> assertThat(stall.on(alice).log).containsExactly("ADDED 1: fig"));
    }

    @SimTest(seeds = 1)
    @Tag("F4")
    void aListenerFindsItsMapAndAnotherAlreadyUpToDate() {
        List<String> seen = new ArrayList<>();
        Stall copy = stall.on(alice);
        copy.goods.onChanged(change -> seen.add(new TreeMap<>(copy.goods) + " at " + copy.prices));
        copy.prices.onChanged(change -> seen.add(new TreeMap<>(copy.goods) + " at " + copy.prices));

        stall.onAuthority(it -> {
            it.goods.put(1, "fig");
            it.goods.put(2, "date");
            it.prices.put(1, 30);
        });
        cluster.settle();

        assertThat(seen).hasSize(3).containsOnly("{1=fig, 2=date} at {1=30}");
    }

    @SimTest(seeds = 1)
    @Tag("F5")
    void aListenerAddedByAListenerGetsOnlyLaterEvents() {
        List<String> heardByInner = new ArrayList<>();
        for (GameNode node : List.of(cluster.worker(1), alice)) {
            NetworkMap<Integer, String> goods = stall.on(node).goods;
            goods.onChanged(outer -> {
                if (outer.key() == 1) {
                    goods.onChanged(inner -> heardByInner.add(inner + " on " + node.name()));
                }
            });
        }

        stall.onAuthority(it -> it.goods.putAll(Map.of(1, "fig", 2, "date")));
        cluster.tick();
        stall.onAuthority(it -> it.goods.put(3, "plum"));
        cluster.settle();

        assertThat(heardByInner).containsExactly("ADDED 3: plum on worker-1", "ADDED 3: plum on alice");
    }

    @SimTest(seeds = 3)
    @Tag("F6")
    void aWriteAndADespawnAreSeenInThatOrder() {
        stall.onAuthority(it -> {
            it.goods.put(1, "fig");
            it.worker().despawn(it.entity());
        });
        cluster.settle();

        assertThat(proxies).allSatisfy(copy -> assertThat(copy.log).containsExactly("ADDED 1: fig", "despawn"));
    }

    @SimTest(seeds = 10)
    @Tag("F7")
    void aWriteAndAHandoverReachEveryCopyOnce(Simulation sim) {
        sim.links(cluster.worker(1).host(), Links.mobile());

        stall.onAuthority(it -> {
            it.goods.put(1, "fig");
            it.worker().handOver(it.entity(), "worker-2");
        });
        cluster.settle();

        assertThat(stall).hasEpoch(2);
        assertThat(stall.holders())
                .hasSize(4)
                .allSatisfy(node -> assertThat(stall.on(node).log).containsExactly("ADDED 1: fig"));
    }
}
