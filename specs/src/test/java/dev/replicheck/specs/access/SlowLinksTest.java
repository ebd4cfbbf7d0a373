package dev.replicheck.specs.access;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Latency;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag("S10")
class SlowLinksTest {
    private static final LinkProfile FAR = Links.perfect().withLatency(Latency.fixed(ofMillis(40)));
    private static final LinkProfile HALF_A_MEGABIT = FAR.withBandwidth(62_500);

    private static Replicas<Purse> spawnOf(int kilobytes, Cluster cluster) {
        return cluster.spawn(Spawn.of("purse", Purse.class).on("worker-1").init(it -> it.load(kilobytes)));
    }

    @SimTest(seeds = 1)
    void aClientJoinsThreeMegabytesAtHalfAMegabit(Simulation sim) {
        Cluster cluster = Cluster.of(Purse.GAME).start(sim);
        Replicas<Purse> purse = spawnOf(3000, cluster);
        cluster.settle();

        Client ann = cluster.join(Player.named("ann").links(HALF_A_MEGABIT));
        sim.runFor(ofSeconds(50));

        assertThat(purse.on(ann).cargo).hasSize(60);
        assertThat(sim.link(cluster.gateway(1).host(), ann.host()).bytesSent()).isLessThan(3_100_000);
    }

    @SimTest(seeds = 1)
    void aWorkerWithFourMegabytesDrainsInOneHandover(Simulation sim) {
        drain(sim, FAR, 4000, ofSeconds(10));
    }

    @SimTest(seeds = 3)
    @Tag("slow")
    void soItDoesOnAThinLineThatLosesPackets(Simulation sim) {
        drain(sim, HALF_A_MEGABIT.withLoss(0.02), 2000, ofSeconds(150));
    }

    private static void drain(Simulation sim, LinkProfile links, int kilobytes, Duration time) {
        Cluster cluster = Cluster.of(Purse.GAME).workers(2).start(sim);
        Replicas<Purse> purse = spawnOf(kilobytes, cluster);
        Worker leaving = cluster.worker(1);
        cluster.settle();
        sim.links(leaving.host(), links);

        leaving.drain();
        sim.runFor(time);

        assertThat(leaving.isRunning()).isFalse();
        assertThat(purse).hasEpoch(2);
    }

    @SimTest(seeds = 1)
    @Tag("slow")
    void aLargeEntityThatKeepsChangingGoesOnceToGatewaysAndGhostsAndBreaksNoConnection(Simulation sim) {
        Cluster cluster = Cluster.of(Purse.GAME).workers(2).players("ann").start(sim);
        sim.links(cluster.worker(1).host(), FAR.withBandwidth(25_000));
        Wiretap sent = cluster.tap();

        Replicas<Purse> purse = spawnOf(1000, cluster);
        for (int i = 0; i < 600; i++) {
            purse.onAuthority(it -> it.gold.set(it.gold.get() + 1));
            sim.runFor(ofMillis(100));
        }

        assertThat(purse.holders())
                .hasSize(3)
                .allSatisfy(node -> assertThat(purse.on(node).gold.get()).isEqualTo(600));
        assertThat(sent.from(cluster.worker(1)).messages())
                .filteredOn("Snapshot"::equals)
                .hasSize(2);
        assertThat(sent.messages()).doesNotContain("ServerHello");
    }

    @SimTest(seeds = 1)
    @Tag("slow")
    void aLeaseOutlastsAQueueToTheCoordinator(Simulation sim) {
        Cluster cluster = Cluster.of(Purse.GAME).start(sim);
        Worker worker = cluster.worker(1);
        Replicas<Purse> purse = cluster.spawn("purse", Purse.class);
        cluster.settle();
        sim.link(worker.host(), cluster.coordinator().host()).profile(FAR.withBandwidth(4000));

        worker.run(() -> IntStream.range(0, 3000).forEach(i -> worker.node().spawn("coin", Purse.class)));
        sim.runFor(ofSeconds(30));

        assertThat(purse).hasEpoch(1);
        assertThat(worker.node().all(Purse.class)).hasSize(3001);
    }
}
