package dev.replicheck.testkit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OverlappingFaultsTest extends Searches {
    enum Kind {
        PARTITION,
        ONE_WAY,
        ISOLATION,
        HOLD,
        PAUSE,
        STALLED_READER,
        SLOW,
        DRIFT,
        CRASH
    }

    /** A sends B a datagram every 10 ms, and one kind of fault gets in the way. */
    private static final class Scene {
        final Simulation sim;
        final Kind kind;
        final Host a;
        final Host b;
        final Host clock;
        int heard;

        Scene(Simulation sim, Kind kind) {
            this.sim = sim;
            this.kind = kind;
            clock = sim.host("clock");
            b = sim.host("b")
                    .start(host -> host.bindDatagrams(1, new SimpleChannelInboundHandler<DatagramPacket>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                            heard++;
                        }
                    }));
            a = sim.host("a").start(host -> {
                Channel out = host.bindDatagrams(0, new ChannelInboundHandlerAdapter());
                host.every(
                        ofMillis(10),
                        () -> out.writeAndFlush(
                                new DatagramPacket(out.alloc().buffer(1).writeByte(1), b.address(1))));
            });
        }

        void start() {
            switch (kind) {
                case PARTITION -> sim.partition(a, b);
                case ONE_WAY -> sim.link(a, b).partition();
                case ISOLATION -> sim.isolate(b);
                case HOLD -> sim.link(a, b).hold();
                case PAUSE -> b.pause();
                case STALLED_READER -> b.stopReading();
                case SLOW -> b.slow(ofSeconds(60));
                case DRIFT -> b.drift(0.1);
                case CRASH -> b.crash();
            }
        }

        void end() {
            switch (kind) {
                case PARTITION -> sim.heal(a, b);
                case ONE_WAY -> sim.link(a, b).heal();
                case ISOLATION -> sim.heal(b);
                case HOLD -> sim.link(a, b).release();
                case PAUSE -> b.resume();
                case STALLED_READER -> b.resumeReading();
                case SLOW -> b.slow(ZERO);
                case DRIFT -> b.drift(0);
                case CRASH -> b.restart();
            }
        }

        Fault lasting(int seconds) {
            return Fault.of(seconds + " s", step -> {
                start();
                step.undoAfter(ofSeconds(seconds), this::end);
            });
        }

        void endAfter(int seconds) {
            clock.schedule(ofSeconds(seconds), this::end);
        }

        /** Checks that the fault is on from now until that second, and off after it. */
        void assertEndsAt(int second) {
            if (sim.now().compareTo(ofSeconds(second)) < 0) {
                assertThat(isFeltFor(ofSeconds(second).minus(sim.now()).toMillis() - 1))
                        .as("on before %d s", second)
                        .isTrue();
            }
            sim.runFor(ofMillis(2));
            assertThat(isFeltFor(100)).as("on after %d s", second).isFalse();
        }

        private boolean isFeltFor(long millis) {
            int heardBefore = heard;
            long clockBefore = b.nanoTime();
            sim.runFor(ofMillis(millis));
            return kind == Kind.DRIFT ? b.nanoTime() - clockBefore > millis * 1_099_000 : heard == heardBefore;
        }
    }

    private void endsAt(int second, Kind kind, Consumer<Scene> script) {
        passes("seeds=1", sim -> {
            Scene scene = new Scene(sim, kind);
            script.accept(scene);
            scene.assertEndsAt(second);
        });
    }

    @ParameterizedTest
    @EnumSource
    void twoStepsEachLastUntilTheirOwnEnd(Kind kind) {
        endsAt(7, kind, it -> {
            it.sim.inject(it.lasting(3));
            it.sim.inject(it.lasting(7));
        });
        endsAt(7, kind, it -> {
            it.sim.inject(it.lasting(7));
            it.sim.inject(it.lasting(3));
        });
    }

    @ParameterizedTest
    @EnumSource
    void aStepAndTheScriptDoNotEndEachOthersFault(Kind kind) {
        endsAt(7, kind, it -> {
            it.sim.inject(it.lasting(7));
            it.start();
            it.end();
        });
        endsAt(7, kind, it -> {
            it.start();
            it.endAfter(7);
            it.sim.inject(it.lasting(3));
        });
    }

    @ParameterizedTest
    @EnumSource
    void eachTimerEndsOneScriptedFault(Kind kind) {
        endsAt(7, kind, it -> {
            it.start();
            it.endAfter(7);
            it.start();
            it.endAfter(3);
        });
        endsAt(7, kind, it -> {
            it.start();
            it.clock.schedule(ofSeconds(1), it::start);
            it.endAfter(3);
            it.endAfter(7);
        });
    }

    @ParameterizedTest
    @EnumSource
    void oneEndUndoesARepeatedStart(Kind kind) {
        endsAt(0, kind, it -> {
            it.start();
            it.start();
            it.end();
        });
        endsAt(3, kind, it -> {
            it.start();
            it.start();
            it.endAfter(3);
        });
        endsAt(0, kind, it -> {
            it.sim.inject(Fault.of("break", step -> it.start()));
            it.sim.inject(Fault.of("break again", step -> it.start()));
            it.sim.inject(Fault.of("mend", step -> it.end()));
        });
    }

    @ParameterizedTest
    @EnumSource
    void theScriptCanEndAStepsFaultEarly(Kind kind) {
        endsAt(0, kind, it -> {
            it.sim.inject(it.lasting(7));
            it.end();
        });
    }

    @ParameterizedTest
    @EnumSource
    void healingEndsThemAllEvenFromATimer(Kind kind) {
        endsAt(3, kind, it -> {
            it.sim.inject(it.lasting(7));
            it.start();
            it.start();
            it.endAfter(9);
            it.clock.schedule(ofSeconds(3), it.sim::heal);
        });
    }

    @Test
    void aPastedPauseOfAPausedHostProlongsIt() {
        passes("seeds=1", sim -> {
            sim.replay("1").at("0ms").step("long pause", "a", "3s").at("1s").step("long pause", "a", "16s");
            Host host = sim.host("a");
            long[] ranAt = {0};
            host.schedule(ofMillis(1), () -> ranAt[0] = sim.now().toSeconds());

            sim.explore().faults(Faults.longPauses()).runFor(ofSeconds(20));

            assertThat(ranAt[0]).isEqualTo(17);
        });
    }

    @Test
    void theStrongestDriftRulesAndTheOtherComesBack() {
        passes("seeds=1", sim -> {
            Host host = sim.host("a");
            host.drift(0.5);
            host.drift(0.1);
            for (double rate : new double[] {0.3, 0.01}) {
                sim.inject(Fault.of("drift", step -> {
                    host.drift(rate);
                    step.undoAfter(ofSeconds(rate > 0.1 ? 1 : 2), () -> host.drift(0));
                }));
            }
            sim.runFor(ofSeconds(3));

            assertThat(host.nanoTime() / 1e9).isBetween(3.499, 3.501);
        });
    }
}
