package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.search.Finding;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every kind of leak is in this one class, so only the way in which the runs differ can tell them apart. */
@OutsideSimulation("these are the mistakes under test")
class DeterminismTest extends Searches {
    private static int nextId;
    private static boolean warm;

    private String reportOfSending(Supplier<Object> message) {
        Finding finding = finding("", sim -> {
            sim.hashPayloads();
            sim.host("client").bindDatagrams(1, new ChannelInboundHandlerAdapter());
            SimHost server = (SimHost) sim.host("server");
            Channel socket = server.bindDatagrams(1, new ChannelInboundHandlerAdapter());
            InetSocketAddress client = server.address("client", 1);
            server.schedule(
                    ofMillis(20),
                    () -> socket.writeAndFlush(new DatagramPacket(
                            Unpooled.copiedBuffer("id " + message.get(), StandardCharsets.UTF_8), client)));
            sim.runFor(ofSeconds(1));
        });
        assertThat(finding.identity()).isEqualTo(Finding.NONDETERMINISM);
        return finding.error().getMessage();
    }

    @Test
    void aStaticCounterIsShownSideBySide() {
        nextId = 0;

        assertThat(reportOfSending(() -> nextId++))
                .startsWith("""
                The test is not deterministic: two runs of seed %s differ.

                They part at event 2, on server:
                """.replace("%s", Seeds.format(seeds.get(0))))
                .contains("""
                  run 1   0.020000000s  server  sends client 4 bytes "id 2"
                  run 2   0.020000000s  server  sends client 4 bytes "id 3"
                                                                         ^

                Likely cause: static state that outlives a run.\
                """, "DeterminismTest.nextId is static and can change");
    }

    @Test
    void theWallClockIsNamed() {
        assertThat(reportOfSending(() -> System.nanoTime() / 10 + 1_000_000_000_000L))
                .contains("Likely cause: the wall clock", "DeterminismTest calls System.nanoTime()");
    }

    @Test
    void unseededRandomnessIsNamed() {
        assertThat(reportOfSending(() -> "r" + Double.doubleToLongBits(Math.random())))
                .contains("Likely cause: unseeded randomness", "DeterminismTest calls Math.random()");
    }

    @Test
    void identityHashOrderIsNamed() {
        assertThat(reportOfSending(() -> {
                    Map<Object, Integer> players = new HashMap<>();
                    IntStream.range(0, 40).forEach(number -> players.put(new Object(), number));
                    return players.values();
                }))
                .contains("Likely cause: iteration in identity-hash order", "DeterminismTest makes a HashMap");
    }

    @Test
    void aDifferenceInTheFirstRunAloneIsStillReported() {
        warm = false;

        assertThat(reportOfSending(() -> {
                    boolean was = warm;
                    warm = true;
                    return was;
                }))
                .contains("Two more runs agreed", "static state");
    }

    @Test
    void aFailureThatDoesNotRepeatIsReportedAsNondeterminism() {
        nextId = 0;

        assertThat(report(sim -> assertThat(nextId++ % 2).isOne()))
                .contains("not deterministic", "the test  fails: Assertion", "the test  passes");
    }
}
