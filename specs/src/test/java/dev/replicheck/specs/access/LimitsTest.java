package dev.replicheck.specs.access;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Limits;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Latency;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("S9")
class LimitsTest {
    private static Cluster start(Simulation sim, Limits limits, String... players) {
        return Cluster.of(Purse.GAME.toBuilder().limits(limits).build())
                .players(players)
                .start(sim);
    }

    private static Replicas<Purse> purseOf(Cluster cluster, String player) {
        Replicas<Purse> purse =
                cluster.spawn(Spawn.of(player + "'s purse", Purse.class).owner(player));
        cluster.settle();
        return purse;
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void callsPastTheRateWaitAndOtherPlayersDoNot(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults().withCallsPerSecond(50), "ann", "mallory");
        Replicas<Purse> hers = purseOf(cluster, "ann");
        Replicas<Purse> flooded = purseOf(cluster, "mallory");
        List<Integer> payments = IntStream.range(0, 300).boxed().toList();

        flooded.runOn(cluster.client("mallory"), it -> payments.forEach(it.pay::call));
        hers.runOn(cluster.client("ann"), it -> it.pay.call(1));
        sim.runFor(ofMillis(100));
        assertThat(hers.on(cluster.worker(1)).heard).hasSize(1);
        assertThat(flooded.on(cluster.worker(1)).heard).hasSize(100);

        sim.runFor(ofSeconds(2));
        assertThat(flooded.on(cluster.worker(1)).heard).hasSizeBetween(175, 210);
        cluster.settle();
        assertThat(flooded.on(cluster.worker(1)).heard).isEqualTo(payments);
    }

    @SimTest(seeds = 1)
    @Tag("slow")
    void byDefaultAFloodOfCallsIsHeldBackAndABusyGameIsNot(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults(), "ann", "mallory");
        Replicas<Purse> busy = purseOf(cluster, "ann");
        Replicas<Purse> flooded = purseOf(cluster, "mallory");

        for (int tick = 0; tick < 200; tick++) {
            int flood = tick < 20 ? 1000 : 0;
            flooded.runOn(
                    cluster.client("mallory"), it -> IntStream.range(0, flood).forEach(it.pay::call));
            busy.runOn(cluster.client("ann"), it -> IntStream.range(0, 15).forEach(it.shake::call));
            cluster.tick();
        }
        cluster.tick();

        assertThat(flooded.on(cluster.worker(1)).heard).hasSizeBetween(2000, 2000 + 3400);
        assertThat(busy.on(cluster.worker(1)).heard).hasSize(200 * 15);
    }

    @SimTest(seeds = 1)
    void reconnectingGainsNoCallsAndIsLimitedItself(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults().withCallsPerSecond(5), "mallory");
        Replicas<Purse> purse = purseOf(cluster, "mallory");
        Client mallory = cluster.client("mallory");

        while (mallory.refusal().isEmpty() && sim.now().compareTo(ofSeconds(5)) < 0) {
            purse.runOn(mallory, it -> IntStream.range(0, 10).forEach(it.shake::call));
            sim.runFor(ofMillis(3));
            mallory.restart();
            sim.runUntil(
                    "she is back, or not",
                    () -> purse.isOn(mallory) || mallory.refusal().isPresent());
        }

        assertThat(mallory.refusal()).contains("mallory connects too often");
        assertThat(purse.on(cluster.worker(1)).heard).hasSizeBetween(10, 20);
    }

    @SimTest(seeds = 1)
    void aFloodOfStrangersDoesNotFloodTheLog(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults());

        for (int i = 0; i < 300; i++) {
            cluster.gateway(1).connectRaw().send(HexFormat.of().parseHex("ffffffff"));
        }
        sim.runFor(ofSeconds(1));

        assertThat(sim.warnings()).hasSizeLessThan(210).last().asString().contains("more connections");
    }

    @SimTest(seeds = 1)
    void aClientIsReadNoFasterThanItsRateOfBytes(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults().withBytesPerSecond(16_384), "mallory");
        Replicas<Purse> purse = purseOf(cluster, "mallory");
        Client mallory = cluster.client("mallory");
        sim.links(mallory.host(), Links.perfect());
        sim.always("she is not taken for silent", mallory::isConnected);

        mallory.sendRaw(HexFormat.of().parseHex("0100000000".repeat(1280))); // pings, at 128 bytes each
        sim.runFor(ofSeconds(1));
        purse.runOn(mallory, it -> it.pay.call(1));
        sim.runFor(ofSeconds(6));
        assertThat(purse.on(cluster.worker(1)).heard).isEmpty();

        sim.runFor(ofSeconds(2));
        assertThat(purse.on(cluster.worker(1)).heard).containsExactly(1);
    }

    @SimTest(seeds = 2)
    void aFullGatewaySaysSoAndStillLetsItsOwnPlayersBack(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults().withConnections(1), "ann");
        Client bob = cluster.join("bob");
        sim.runUntil("bob is turned away", () -> bob.refusal().isPresent());
        assertThat(bob.refusal()).contains("gateway-1 is full");

        Client ann = cluster.client("ann");
        Client tablet = cluster.join(Player.named("ann").device("tablet").tokenOf(ann));
        sim.runUntil("her tablet has her place", tablet::isConnected);
        ann.leave();
        tablet.leave();
        sim.runUntil("bob is in", bob::isConnected);
    }

    @SimTest(seeds = 1)
    void unfinishedHandshakesAreBoundedAndKeepNoPlayerOut(Simulation sim) {
        Cluster cluster = start(sim, Limits.defaults().withHandshakes(20).withHandshakeBytes(100_000));
        Server gateway = cluster.gateway(1);
        byte[] startOfAHello = ByteBuffer.allocate(30_000)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(1 << 20)
                .array();

        Client ann = cluster.join(Player.named("ann").links(Links.perfect().withLatency(Latency.fixed(ofMillis(50)))));
        for (int i = 0; i < 200; i++) {
            gateway.connectRaw().send(i % 4 == 0 ? startOfAHello : new byte[1]);
            sim.runFor(ofMillis(1));
            assertThat(gateway.census().get("handshakes")).isLessThanOrEqualTo(20);
            assertThat(gateway.census().get("handshake bytes")).isLessThanOrEqualTo(100_000);
        }
        assertThat(gateway.census().get("handshakes")).isGreaterThan(15);
        sim.runFor(ofMillis(50));
        assertThat(ann.isConnected()).as("ann is in at her first try").isTrue();

        sim.runFor(ofSeconds(6));
        assertThat(gateway.census()).containsEntry("handshakes", 0).containsEntry("handshake bytes", 0);
    }

    @Test
    void aLimitThatLetsNobodyPlayIsRefused() {
        assertThatThrownBy(() -> Limits.defaults().withCallsPerSecond(0)).hasMessageContaining("calls per second");
        assertThatThrownBy(() -> Limits.defaults().withHandshakeTime(Duration.ZERO))
                .hasMessageContaining("from 1 s");
    }
}
