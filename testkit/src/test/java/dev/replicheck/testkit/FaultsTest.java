package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.internal.search.Finding;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FaultsTest extends Searches {
    /** A client that sends a byte every 10 ms and redials, and the longest silence that the server has seen. */
    private static final class Heartbeat {
        long lastHeard;
        long longestSilence;
        int connections;
        int boots;
        Channel channel;

        Heartbeat(Simulation sim) {
            sim.host("server").start(host -> {
                boots++;
                host.listen(1, new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel accepted) {
                        connections++;
                        accepted.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                            @Override
                            public void channelRead(ChannelHandlerContext context, Object message) {
                                ((ByteBuf) message).release();
                                longestSilence =
                                        Math.max(longestSilence, sim.now().toMillis() - lastHeard);
                                lastHeard = sim.now().toMillis();
                            }
                        });
                    }
                });
            });
            sim.host("client")
                    .start(host -> host.every(ofMillis(10), () -> {
                        if (channel == null || !channel.isOpen()) {
                            channel = host.connect("server", 1, new ChannelInboundHandlerAdapter())
                                    .channel();
                        } else if (channel.isActive()) {
                            channel.writeAndFlush(channel.alloc().buffer(1).writeByte(1));
                        }
                    }));
            sim.runFor(ofMillis(100));
        }
    }

    @Test
    void shortOutagesNeverAddUpToALongSilence() {
        long[] longest = {0};

        passes("seeds=10", sim -> {
            Heartbeat heartbeat = new Heartbeat(sim);
            Fault outages =
                    Faults.partitions().and(Faults.holds()).and(Faults.pauses()).and(Faults.stalledReaders());
            sim.explore().faults(outages.every(ofMillis(100))).runFor(ofSeconds(15));
            longest[0] = Math.max(longest[0], heartbeat.longestSilence);
        });

        assertThat(longest[0]).isBetween(1_900L, 2_050L);
    }

    static Stream<Object[]> effects() {
        Predicate<Heartbeat> stalled = it -> it.longestSilence > 100 && it.connections == 1;
        Predicate<Heartbeat> longSilence = it -> it.longestSilence > 5_000;
        return Stream.of(
                new Object[] {Faults.partitions(), stalled},
                new Object[] {Faults.holds(), stalled},
                new Object[] {Faults.pauses(), stalled},
                new Object[] {Faults.stalledReaders(), stalled},
                new Object[] {Faults.slowHosts(), stalled},
                new Object[] {Faults.longPartitions(), longSilence},
                new Object[] {Faults.longPauses(), longSilence},
                new Object[] {Faults.halfOpenConnections(), longSilence},
                new Object[] {Faults.resets(), (Predicate<Heartbeat>) it -> it.connections > 1 && it.boots == 1},
                new Object[] {Faults.crashes(), (Predicate<Heartbeat>) it -> it.boots > 1});
    }

    @ParameterizedTest
    @MethodSource("effects")
    void eachKindHasItsEffectReplaysFromItsPlanAndHeals(Fault fault, Predicate<Heartbeat> effect) {
        Finding finding = finding("", sim -> {
            Heartbeat heartbeat = new Heartbeat(sim);
            sim.explore().faults(fault.on("server")).runFor(ofSeconds(10));
            long healed = sim.now().toMillis();
            sim.runUntil("the server hears again", () -> heartbeat.lastHeard > healed);
            sim.always("no effect", () -> assertThat(effect.test(heartbeat)).isFalse());
        });

        assertThat(finding.identity()).isEqualTo("no effect");
        assertThat(finding.plan().steps()).hasSize(1);
    }

    @Test
    void driftMovesAClockByAtMostFivePercent() {
        passes("seeds=10", sim -> {
            Host host = sim.host("a");
            sim.inject(Faults.clockDrift());
            sim.runFor(ofSeconds(1));

            assertThat(Math.abs(host.nanoTime() - 1_000_000_000L)).isBetween(9_999_000L, 50_001_000L);
        });
    }

    @Test
    void injectingWithNoTargetSaysSo() {
        assertThat(report(sim -> sim.inject(Faults.resets()))).contains("\"reset\" has nothing to strike");
    }
}
