package dev.replicheck.specs.entity;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.binding.TimeContext;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

class ChunkTest {
    private static final Cluster.Builder ROOM = Cluster.of(Lamp.GAME).workers(2).players("alice", "bob");

    @SimTest(seeds = 3)
    @Tag("B3")
    void aDataSetsHandlerRunsOnProxiesWithTheTimeOfTheChange(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        Map<String, TimeContext> heard = new TreeMap<>();
        for (GameNode node : lamp.holders()) {
            lamp.runOn(node, it -> it.chunk.colour.onUpdate((colour, time) -> heard.put(node.name(), time)));
        }
        long tick = cluster.worker(1).node().tick();
        Duration before = cluster.client("bob").node().now();

        lamp.onAuthority(it -> it.chunk.colour.set("red"));
        cluster.settle();

        assertThat(heard).containsOnlyKeys("alice", "bob", "worker-2");
        assertThat(heard.values()).extracting(TimeContext::tick).containsOnly(tick);
        assertThat(heard.get("bob").received()).isGreaterThan(before);
        assertThat(lamp.on(cluster.client("bob")).chunk.colour.get()).isEqualTo("red");
    }

    @SimTest(seeds = 1)
    @Tag("B3")
    void aProxyCannotWriteADataSet(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();

        lamp.runOn(cluster.worker(2), it -> it.chunk.colour.set("red"));
        cluster.settle();

        assertThat(lamp.holders())
                .extracting(node -> lamp.on(node).chunk.colour.get())
                .containsOnly("white");
        assertThat(sim.warnings()).singleElement().asString().contains("LampChunk.colour", "worker-2");
    }

    @SimTest(seeds = 5)
    @Tag("B4")
    void aCallRunsOnThePrimaryAndGoesOnToEveryProxyIfItsHandlerSaysSo(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Client alice = cluster.client("alice");
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        long before = cluster.worker(1).node().tick();

        lamp.runOn(cluster.client("bob"), it -> it.chunk.flash.call(false));
        cluster.settle();
        lamp.runOn(alice, it -> it.chunk.flash.call(true));
        assertThat(lamp.on(alice).chunk.handled).isEmpty();
        cluster.settle();

        List<RpcContext> onPrimary = lamp.on(cluster.worker(1)).chunk.handled;
        assertThat(onPrimary).extracting(RpcContext::caller).containsExactly("bob", "alice");
        assertThat(onPrimary).allMatch(call -> !call.isRelayed() && call.tick() >= before);
        for (GameNode proxy : List.of(alice, cluster.client("bob"), cluster.worker(2))) {
            assertThat(lamp.on(proxy).chunk.handled)
                    .singleElement()
                    .matches(call -> call.isRelayed() && call.caller().equals("alice"));
        }
    }

    @SimTest(seeds = 3)
    @Tag("B4")
    void traitsSayWhoMayCall(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN.owner("alice"));
        cluster.settle();
        List<RpcCall> calls = new ArrayList<>();

        lamp.runOn(cluster.client("alice"), it -> calls.add(it.chunk.dim.call()));
        lamp.runOn(cluster.client("bob"), it -> calls.add(it.chunk.dim.call()));
        lamp.runOn(cluster.client("alice"), it -> calls.add(it.chunk.service.call()));
        lamp.runOn(cluster.worker(2), it -> calls.add(it.chunk.service.call()));
        cluster.settle();

        assertThat(calls)
                .extracting(call -> call.outcome().orElseThrow())
                .containsExactly(RpcOutcome.RAN, RpcOutcome.REFUSED, RpcOutcome.REFUSED, RpcOutcome.RAN);
        assertThat(lamp.on(cluster.worker(1)).chunk.handled).hasSize(2);
    }

    @SimTest(seeds = 5)
    @Tag("B4")
    void anUnreliableCallMayBeLostButNeverRunsTwice(Simulation sim) {
        Cluster cluster =
                ROOM.links(Links.lan().withLoss(0.1).withDuplication(0.5)).start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();

        for (int i = 0; i < 100; i++) {
            lamp.runOn(cluster.client("bob"), it -> it.chunk.tap.call());
            cluster.tick();
        }
        sim.runFor(ofSeconds(1));

        int ran = lamp.on(cluster.worker(1)).chunk.handled.size();
        assertThat(ran).isBetween(1, 100);
        sim.sometimes("a call is lost", ran < 100);
    }

    @SimTest(seeds = 10)
    @Tag("B5")
    void anUnreliableDataSetNeverGoesBackAndItsLastValueArrives(Simulation sim) {
        Cluster cluster = ROOM.links(Links.mobile()).start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        List<Integer> seen = new ArrayList<>(List.of(0));
        AtomicInteger last = new AtomicInteger();
        lamp.runOn(cluster.client("bob"), it -> it.chunk.flicker.onUpdate((value, time) -> seen.add(value)));

        sim.explore()
                .pace(ofMillis(20))
                .action("flicker", () -> lamp.onAuthority(it -> it.chunk.flicker.set(last.incrementAndGet())))
                .faults(cluster.handovers(), cluster.reconnects(), Faults.partitions())
                .runFor(ofSeconds(2));

        assertThat(seen).isSorted().doesNotHaveDuplicates().endsWith(last.get());
    }

    @SimTest(seeds = 1)
    @Tag("B5")
    void aQuantisedDataSetIsRoundedAndClampedOnEveryCopy(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);

        new TreeMap<>(Map.of(1.4f, 1f, 1.6f, 2f, 99f, 3f)).forEach((written, read) -> {
            lamp.onAuthority(it -> it.chunk.brightness.set(written));
            cluster.settle();

            assertThat(lamp.holders())
                    .extracting(node -> lamp.on(node).chunk.brightness.get())
                    .containsOnly(read);
        });
    }

    @SimTest(seeds = 1)
    @Tag("B5")
    void aThrottledDataSetIsSentOnlyWhenItHasMovedFarEnough(Simulation sim) {
        Cluster cluster = ROOM.start(sim);
        Replicas<Lamp> lamp = cluster.spawn(Lamp.SPAWN);
        cluster.settle();
        List<Double> seen = new ArrayList<>();
        lamp.runOn(cluster.client("bob"), it -> it.chunk.heat.onUpdate((value, time) -> seen.add(value)));

        for (int i = 0; i < 7; i++) {
            lamp.onAuthority(it -> it.chunk.heat.set(it.chunk.heat.get() + 2));
            cluster.settle();
        }

        assertThat(seen).containsExactly(6.0, 12.0);
        assertThat(lamp.on(cluster.worker(1)).chunk.heat.get()).isEqualTo(14.0);
    }
}
