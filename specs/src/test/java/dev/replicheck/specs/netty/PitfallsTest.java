package dev.replicheck.specs.netty;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.replicheck.simnet.Host;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.string.StringEncoder;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The parts of Netty that lean on real threads or on the garbage collector either work or fail with the fix named. */
class PitfallsTest {
    @TempDir
    Path output;

    private Throwable failureOf(String mistake) {
        return FailingSpec.failureOf(output, Mistakes.class, mistake);
    }

    private static Channel connect(Simulation sim, ChannelHandler serverHandler) throws InterruptedException {
        sim.host("server")
                .serverBootstrap()
                .childHandler(serverHandler)
                .bind(80)
                .sync();
        return sim.host("client")
                .bootstrap()
                .handler(new StringEncoder())
                .connect("server", 80)
                .sync()
                .channel();
    }

    private static Channel connect(Simulation sim) throws InterruptedException {
        return connect(sim, Protocol.initializer(pipeline -> {}));
    }

    /** Each latch stands for the luck of a real thread running before the test ends. */
    static class Mistakes {
        @SimTest(seeds = 1)
        void listensOnTheGlobalExecutor(Simulation sim) throws InterruptedException {
            Channel channel = connect(sim);
            CountDownLatch ran = new CountDownLatch(1);
            GlobalEventExecutor.INSTANCE.newSucceededFuture("bye").addListener(done -> touch(channel, ran));
            ran.await();
        }

        @SimTest(seeds = 1)
        void usesAWheelTimer(Simulation sim) throws InterruptedException {
            Channel channel = connect(sim);
            Timer timer = new HashedWheelTimer(1, TimeUnit.MILLISECONDS);
            CountDownLatch ran = new CountDownLatch(1);
            timer.newTimeout(timeout -> touch(channel, ran), 1, TimeUnit.MILLISECONDS);
            ran.await();
            timer.stop();
        }

        private static void touch(Channel channel, CountDownLatch ran) {
            try {
                assertThatIllegalStateException().isThrownBy(channel::close);
            } finally {
                ran.countDown();
            }
        }

        @SimTest(seeds = 1)
        void waitsForTheServerToClose(Simulation sim) {
            sim.host("server")
                    .start(host -> new ScoreServer()
                            .start(host.serverBootstrap(), 80)
                            .closeFuture()
                            .sync());
        }

        @SimTest(seeds = 1)
        void waitsInAHandler(Simulation sim) throws InterruptedException {
            ChannelHandler waits = Protocol.on(
                    ByteBuf.class,
                    (context, bytes) -> context.channel().closeFuture().syncUninterruptibly());
            connect(sim, waits).writeAndFlush("hello");
            sim.runFor(ofSeconds(1));
        }

        @SimTest(seeds = 1)
        void forgetsToRelease(Simulation sim) throws InterruptedException {
            connect(sim, Protocol.on(ByteBuf.class, (context, bytes) -> bytes.copy()))
                    .writeAndFlush("hello");
            sim.runFor(ofSeconds(1));
        }
    }

    @SimTest(seeds = 1)
    void aGroupOnTheGlobalExecutorCanBeWaitedForAndListenedTo(Simulation sim) throws InterruptedException {
        Channel channel = connect(sim);
        ChannelGroup group = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
        group.add(channel);
        group.writeAndFlush("bye").addListener(written -> group.close());
        group.newCloseFuture().sync();
        assertThat(channel.isOpen()).isFalse();
        assertThat(sim.host("client").bytesSent()).isEqualTo(3);
    }

    @Test
    void aListenerOnTheGlobalExecutorFailsWithTheFix() {
        assertThat(failureOf("listensOnTheGlobalExecutor"))
                .hasMessageContaining("GlobalEventExecutor runs on a real thread: pass host.eventLoopGroup().next()");
    }

    @Test
    void aWheelTimerFailsWithTheFix() {
        assertThat(failureOf("usesAWheelTimer")).hasMessageContaining("pass host.timer()");
    }

    @SimTest(seeds = 1)
    void theHostsTimerRunsOnVirtualTime(Simulation sim) {
        List<Duration> fired = new ArrayList<>();
        Timer timer = sim.host("server").timer();
        Timeout hour = timer.newTimeout(timeout -> fired.add(sim.now()), 1, TimeUnit.HOURS);
        Timeout day = timer.newTimeout(timeout -> fired.add(sim.now()), 1, TimeUnit.DAYS);
        timer.newTimeout(timeout -> fired.add(sim.now()), 1, TimeUnit.MINUTES).cancel();
        sim.runFor(Duration.ofHours(2));
        assertThat(fired).containsExactly(Duration.ofHours(1));
        assertThat(hour.isExpired()).isTrue();
        assertThat(timer.stop()).containsExactly(day);
    }

    @Test
    void waitingForTheServerToCloseInAStartUpFunctionFailsWithTheFix() {
        assertThat(failureOf("waitsForTheServerToClose")).hasMessageContaining("Return once the port is bound");
    }

    @SimTest(seeds = 1)
    void theTestItselfCanWaitForTheServerToClose(Simulation sim) throws InterruptedException {
        Host host = sim.host("server");
        Channel server = new ScoreServer().start(host.serverBootstrap(), 80);
        host.schedule(ofMinutes(5), host.eventLoopGroup()::shutdownGracefully);
        server.closeFuture().sync();
        assertThat(sim.now()).isEqualTo(ofMinutes(5));
    }

    @Test
    void waitingInAHandlerThrowsAsInNetty() {
        assertThat(failureOf("waitsInAHandler")).hasMessageContaining("BlockingOperationException");
    }

    @Test
    void aLeakFailsTheRunAndSaysWhereTheBufferCameFrom() {
        assertThat(failureOf("forgetsToRelease"))
                .hasMessageContainingAll("server leaked 1 ByteBuf", "allocated at", "PitfallsTest.java:");
    }
}
