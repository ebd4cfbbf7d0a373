package dev.replicheck.specs.view;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Lines that carry less than the world changes by, and entities that take long to send. */
@Tag("C3")
class ThinLineTest {
    private static final int MB = 1_000_000;
    private static final LinkProfile THIN = Links.lan().withBandwidth(32_000);

    private final List<Replicas<Walker>> walkers = new ArrayList<>();

    @SimTest(seeds = 1)
    @Tag("slow")
    void aHundredEntitiesEachKeepAdvancingAndNoCallIsLost(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(10).build()).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 100, 0);
        List<Recording<Integer>> seen =
                walkers.stream().map(it -> it.valuesOf(walker -> walker.steps)).toList();
        Wiretap toAlice = cluster.tap().to(alice);

        walk(it -> {
            it.step();
            it.story.set(it.steps.get() + ".".repeat(200));
            if (it.steps.get() % 50 == 0) {
                it.count.call(it.steps.get());
            }
        });
        sim.runFor(ofSeconds(15));

        List<Integer> turns = seen.stream().map(it -> it.on(alice).size()).toList();
        assertThat(Collections.min(turns)).isGreaterThan(15).isGreaterThanOrEqualTo(Collections.max(turns) / 2);
        walk(null);
        cluster.settle();
        assertThat(toAlice.messages()).containsOnly("Delta");
        walkers.forEach(it -> assertThat(it.on(alice).heard).containsExactly(50, 100, 150));
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aClientSeesMostTicksOfALargeEntity(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME).players("alice").start(sim);
        spawn(cluster, 1, MB);
        Recording<Integer> seen = walkers.get(0).valuesOf(it -> it.steps);

        walk(Walker::step);
        sim.runFor(ofSeconds(1));
        walk(null);
        cluster.settle();

        assertThat(seen.on(cluster.client("alice"))).hasSizeGreaterThan(30);
    }

    @SimTest(seeds = 1)
    void aRestartedGatewayGetsABusyWorldWithinAFewTicks(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(10).build()).start(sim);
        spawn(cluster, 150, 0);
        walk(it -> {
            it.step();
            it.story.set(it.steps.get() + ".".repeat(1_000));
        });

        cluster.gateway(1).restart();
        Client alice = cluster.join("alice");
        sim.runFor(ofSeconds(1));

        assertThat(walkers).allMatch(it -> it.isOn(alice));
        walk(null);
    }

    @SimTest(seeds = 1)
    void aLargeEntityThatChangesAtEachTickIsSentOnceAndThenAsDeltas(Simulation sim) {
        LinkProfile slow = Links.lan().withBandwidth(5 * MB);
        Cluster cluster = Cluster.of(Walker.GAME)
                .workers(2)
                .players("alice")
                .links(slow)
                .serverLinks(slow)
                .start(sim);
        Wiretap wire = cluster.tap();
        Replicas<Walker> walker = cluster.spawn(Walker.carrying(MB).init(it -> it.walk = Walker::step));
        walkers.add(walker);
        Recording<Integer> seen = walker.valuesOf(it -> it.steps);

        sim.runFor(ofSeconds(2));
        walk(null);
        cluster.settle();

        assertThat(wire.messages()).filteredOn("Snapshot"::equals).hasSize(3); // to the ghost, the gateway and alice
        assertThat(seen.on(cluster.client("alice")))
                .hasSizeGreaterThan(walker.latest().steps.get() * 3 / 4);
    }

    @SimTest(seeds = 1)
    void threeMegabytesAreJoinedAtHalfAMegabitWhileWhatHasComeKeepsMoving(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(5).build()).start(sim);
        spawn(cluster, 1, 0);
        spawn(cluster, 1, 2 * MB);
        spawn(cluster, 20, 50_000);
        walk(Walker::step);

        Client alice = cluster.join(Player.named("alice").links(Links.lan().withBandwidth(62_500)));
        Wiretap toAlice = cluster.tap().to(alice);
        sim.runFor(ofSeconds(12));
        assertThat(walkers.get(0).on(alice).steps.get())
                .isGreaterThan(walkers.get(0).latest().steps.get() - 20);
        sim.runFor(ofSeconds(39));

        walkers.forEach(it -> assertThat(it).isOn(alice));
        assertThat(toAlice).sawAtMost(3 * MB + 30_000);
        walk(null);
    }

    @SimTest(seeds = 1)
    void anOutcomeWaitsBehindTheWritesOfItsCall(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 1, 0);
        List<Integer> stepsAtTheOutcome = new ArrayList<>();

        cluster.spawn(Walker.carrying(200_000));
        sim.runFor(ofMillis(100));
        walkers.get(0)
                .runOn(alice, it -> it.stepTo.call(7).onOutcome(outcome -> stepsAtTheOutcome.add(it.steps.get())));
        cluster.settle();

        assertThat(stepsAtTheOutcome).containsExactly(7);
    }

    @SimTest(seeds = 1)
    void aLargeEntityThatLeavesOnItsWayIsGivenUp(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        Wiretap toAlice = cluster.tap().to(alice);
        Replicas<Walker> first = cluster.spawn(Walker.carrying(MB));
        sim.runFor(ofSeconds(1));

        first.despawn();
        spawn(cluster, 1, 100_000);

        assertThat(walkers.get(0).on(alice).load).hasSize(2);
        assertThat(toAlice).sawAtMost(MB / 3);
    }

    @SimTest(seeds = 1)
    void aLargeChangeHoldsUpNoOtherEntity(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(5).build()).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 2, 0);
        walk(Walker::step);

        walkers.get(1).onAuthority(it -> IntStream.range(0, 12).forEach(page -> it.load.put(page, new byte[50_000])));
        sim.runFor(ofSeconds(14));

        assertThat(walkers.get(1).on(alice).load).isEmpty();
        assertThat(walkers.get(0).on(alice).steps.get())
                .isGreaterThan(walkers.get(0).latest().steps.get() - 15);
        walk(null);
        cluster.settle();
        assertThat(walkers.get(1).on(alice).load).hasSize(12);
    }

    @SimTest(seeds = 1)
    void aLargeChangeThatIsOnItsWayStillComesBeforeADespawn(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 1, 0);
        Walker hers = walkers.get(0).on(alice);

        walkers.get(0).onAuthority(it -> IntStream.range(0, 8).forEach(page -> it.load.put(page, new byte[50_000])));
        sim.runFor(ofSeconds(1));
        walkers.get(0).onAuthority(it -> it.count.call(7));
        walkers.get(0).despawn();
        cluster.settle();

        assertThat(hers.load).hasSize(8);
        assertThat(hers.heard).containsExactly(7);
    }

    @SimTest(seeds = 1)
    void theLagOfAFullLineIsTwoSecondsOrSoAndEndsWithIt(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(10).build()).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 5, 0);
        Replicas<Walker> watched = walkers.get(0);
        walk(it -> {
            it.step();
            it.story.set(it.steps.get() + ".".repeat(3_000));
        });
        sim.runFor(ofSeconds(10));

        for (int i = 0; i < 10; i++) {
            sim.runFor(ofMillis(300));
            assertThat(watched.latest().steps.get() - watched.on(alice).steps.get())
                    .isBetween(1, 25);
        }
        sim.links(alice.host(), Links.lan());
        sim.runFor(ofSeconds(2));
        assertThat(watched.latest().steps.get() - watched.on(alice).steps.get()).isLessThan(2);
        walk(null);
    }

    @SimTest(seeds = 1)
    @Tag("S10")
    void aCallOutlastsTheLargeStateThatItsOutcomeWaitsBehind(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME).start(sim);
        Client alice = cluster.join("alice");
        spawn(cluster, 1, 1_500_000);
        List<RpcOutcome> outcomes = new ArrayList<>();
        sim.links(alice.host(), THIN);

        alice.reconnect();
        walkers.get(0).runOn(alice, it -> it.stepTo.call(7).onOutcome(outcomes::add));
        cluster.settle();

        assertThat(outcomes).containsExactly(RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void aWorldThatAlwaysFillsTheLineStillSettles(Simulation sim) {
        Cluster cluster =
                Cluster.of(Walker.GAME.toBuilder().tickRate(5).build()).start(sim);
        Client alice = cluster.join(Player.named("alice").links(THIN));
        spawn(cluster, 10, 0);

        walk(it -> {
            it.step();
            it.story.set(it.steps.get() + ".".repeat(5_000));
        });
        sim.runFor(ofSeconds(1));
        cluster.settle();

        walkers.forEach(it -> assertThat(it.on(alice).steps.get()).isGreaterThan(25));
    }

    @SimTest(seeds = 1)
    @Tag("slow")
    void betweenServersTooEachEntityKeepsUpWithinSeconds(Simulation sim) {
        Cluster cluster = Cluster.of(Walker.GAME.toBuilder().tickRate(10).build())
                .workers(2)
                .players("alice")
                .serverLinks(THIN)
                .start(sim);
        for (int i = 0; i < 50; i++) {
            walkers.add(cluster.spawn(Walker.carrying(0).on("worker-1")));
        }
        cluster.settle();

        walk(it -> {
            it.step();
            it.story.set(it.steps.get() + ".".repeat(400));
        });
        sim.runFor(ofSeconds(25));

        for (Replicas<Walker> walker : walkers) {
            int recent = walker.latest().steps.get() - 35;
            assertThat(walker.on(cluster.client("alice")).steps.get()).isGreaterThan(recent);
            assertThat(walker.on(cluster.worker(2)).steps.get()).isGreaterThan(recent);
        }
        walk(null);
    }

    private void spawn(Cluster cluster, int count, int bytes) {
        for (int i = 0; i < count; i++) {
            walkers.add(cluster.spawn(Walker.carrying(bytes)));
        }
        cluster.settle();
    }

    private void walk(Consumer<Walker> walk) {
        walkers.forEach(walker -> walker.onAuthority(it -> it.walk = walk));
    }
}
