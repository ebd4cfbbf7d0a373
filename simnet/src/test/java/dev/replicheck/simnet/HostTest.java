package dev.replicheck.simnet;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.channel.BufferLeak;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HostTest extends TwoHosts {
    private final List<String> ran = new ArrayList<>();

    private Runnable log(String what) {
        return () -> ran.add(what + "@" + world.now() / MS);
    }

    @Test
    void aTimerCancelledFromAnotherThreadFailsTheRun() throws InterruptedException {
        Thread other = new Thread(a.schedule(ofMillis(1), () -> {})::cancel, "other");
        other.start();
        other.join();
        assertThatThrownBy(() -> world.runUntil(1)).hasMessageContaining("touched from the thread \"other\"");
    }

    @Test
    void aCrashDiscardsTimersAndARestartRunsTheStartUpAgain() {
        a.start(host -> host.every(ofMillis(10), log("boot" + a.boot())));
        run(ofMillis(15));
        a.crash();
        run(ofMillis(100));
        assertThatThrownBy(() -> a.run(() -> {})).hasMessageContaining("a has crashed");
        a.restart();
        run(ofMillis(15));
        assertThat(ran).containsExactly("boot1@10", "boot2@125");
    }

    @Test
    void eachBootHasItsOwnRandomness() {
        long first = a.random().nextLong();
        a.restart();
        assertThat(a.random().nextLong()).isNotEqualTo(first);
        assertThat(b.random().nextLong()).isNotEqualTo(first);
        assertThat(new World(7, Overrides.CALM, false).host("a").random().nextLong())
                .isEqualTo(first);
    }

    @Test
    void aPauseQueuesWorkInOrderAndSkipsMissedTicks() {
        a.every(ofMillis(10), log("tick"));
        a.schedule(ofMillis(15), log("once"));
        Cancellable cancelled = a.schedule(ofMillis(16), log("cancelled"));
        a.pause();
        run(ofMillis(55));
        cancelled.cancel();
        a.run(log("code"));
        assertThat(ran).isEmpty();
        a.resume();
        a.run(log("more code"));
        run(ofMillis(10));
        assertThat(ran).containsExactly("tick@55", "once@55", "code@55", "more code@55", "tick@60");
    }

    @Test
    void aCrashDuringAPauseDiscardsWhatHadQueuedUp() {
        a.schedule(ofMillis(1), log("old"));
        a.pause();
        run(ofMillis(5));
        a.restart();
        a.schedule(ofMillis(1), log("new"));
        run(ofMillis(5));
        assertThat(ran).containsExactly("new@6");
    }

    @Test
    void aSlowHostWorksInLateBursts() {
        a.slow(ofMillis(50));
        List.of(10, 30, 70).forEach(millis -> a.schedule(ofMillis(millis), log("due" + millis)));
        run(ofMillis(200));
        assertThat(ran).containsExactly("due10@60", "due30@60", "due70@120");
    }

    @Test
    void driftMovesPendingTimersAndNeverTurnsTheClockBack() {
        a.schedule(ofMillis(200), log("due"));
        run(ofMillis(100));
        a.drift(-0.5);
        assertThat(a.nanoTime()).isEqualTo(100 * MS);
        run(ofMillis(400));
        assertThat(ran).containsExactly("due@300");
        a.drift(0);
        assertThat(a.nanoTime()).isEqualTo(300 * MS);
    }

    @Test
    void healingEndsEveryBandButACrash() {
        a.pause();
        a.slow(ofMillis(1));
        a.drift(0.01);
        a.stopReading();
        ab.hold();
        ba.partition();
        world.network().isolate(a);
        b.crash();
        world.heal();
        List<Long> ended = traced(TraceEvent.FaultEnded.class).stream()
                .map(TraceEvent.FaultEnded::fault)
                .toList();
        assertThat(traced(TraceEvent.FaultStarted.class))
                .hasSize(8)
                .filteredOn(fault -> !ended.contains(fault.fault()))
                .extracting(TraceEvent.FaultStarted::text)
                .containsExactly("b is down");
    }

    @Test
    void aStartUpFunctionCanWaitAlsoWhenAFaultRestartsIt() {
        b.listen(80, server);
        a.start(host -> {
            host.bootstrap().handler(new Probe()).connect("b", 80).sync();
            log("connected").run();
        });
        world.at(5 * MS, "restart", a::restart);
        run(ofMillis(10));
        assertThat(ran).containsExactly("connected@0", "connected@5");
    }

    @Test
    void aCrashWhileTheStartUpFunctionWaitsIsNoFailure() {
        ab.hold();
        world.at(5 * MS, "crash", a::crash);
        a.start(host -> {
            host.bootstrap().handler(new Probe()).connect("b", 80).sync();
            log("connected").run();
        });
        assertThat(ran).isEmpty();
        assertThat(world.failure()).isNull();
    }

    @Test
    void aTimedWaitUsesVirtualTime() throws InterruptedException {
        connect();
        long start = world.now();
        assertThat(client.channel.closeFuture().await(1, TimeUnit.HOURS)).isFalse();
        assertThat(world.now() - start).isEqualTo(TimeUnit.HOURS.toNanos(1));
        assertThatThrownBy(() -> client.channel.closeFuture().sync()).hasMessageContaining("20 simulated minutes");
    }

    @Test
    void aScheduledTasksExceptionFailsTheRun() {
        a.eventLoopGroup().scheduleAtFixedRate(() -> ran.remove(0), 1, 1, TimeUnit.SECONDS);
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageContaining("a scheduled task of HostTest on a");
    }

    @Test
    void aBootstrapFromBeforeACrashOrWithARealChannelIsRefused() {
        Bootstrap stale = a.bootstrap().handler(new Probe());
        a.restart();
        assertThatThrownBy(() -> stale.connect("b", 80)).hasMessageContaining("Make bootstraps in the start-up");
        assertThatThrownBy(() -> a.eventLoopGroup().register(b.socketChannels().newChannel()))
                .hasMessageContaining("host.bootstrap()");
    }

    @Test
    void aPortBoundToLoopbackIsReachedOnlyFromItsOwnHost() throws InterruptedException {
        b.serverBootstrap()
                .childHandler(server)
                .bind(InetAddress.getLoopbackAddress(), 80)
                .sync();
        assertThat(b.connect("localhost", 80, new Probe()).await().cause()).isNull();
        assertThat(a.connect("b", 80, new Probe()).await().cause()).isInstanceOf(ConnectException.class);
        assertThat(b.connect("b", 80, new Probe()).await().cause()).isInstanceOf(ConnectException.class);
    }

    @Test
    void aPortBoundToTheOuterAddressIsNotReachedOnLoopback() throws InterruptedException {
        b.serverBootstrap().childHandler(server).bind(b.address(80)).sync();
        b.listen(81, server);
        assertThat(b.connect("localhost", 80, new Probe()).await().cause()).isInstanceOf(ConnectException.class);
        assertThat(b.connect("b", 80, new Probe()).await().cause()).isNull();
        assertThat(b.connect("localhost", 81, new Probe()).await().cause()).isNull();
    }

    @Test
    void aClientBoundToLoopbackCannotLeaveItsHost() throws InterruptedException {
        b.listen(80, server);
        Bootstrap bound = a.bootstrap().handler(client).localAddress("localhost", 0);
        assertThat(bound.connect("b", 80).await().cause()).hasMessageStartingWith("Invalid argument");
    }

    @Test
    void anEphemeralPortInUseIsPassedOverWhenTheRangeWrapsAround() throws Exception {
        connect();
        int taken = ((InetSocketAddress) client.channel.localAddress()).getPort();
        for (int i = 0; i < 28_231; i++) {
            a.bindDatagrams(0, new Probe()).close();
        }
        Channel next = a.connect("b", ((InetSocketAddress) server.channel.localAddress()).getPort(), new Probe())
                .sync()
                .channel();
        assertThat(next.localAddress()).isEqualTo(a.address(taken + 1));
    }

    @Test
    void aGroupsFutureCanBeWaitedForWhateverItsExecutor() throws InterruptedException {
        connect();
        ChannelGroup global = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
        ChannelGroup own = new DefaultChannelGroup(a.eventLoopGroup().next());
        global.add(client.channel);
        own.add(client.channel);
        List<Thread> told = new ArrayList<>();

        global.writeAndFlush(Unpooled.wrappedBuffer(new byte[300_000]))
                .addListener(done -> told.add(Thread.currentThread()))
                .sync();
        assertThat(own.writeAndFlush(Unpooled.wrappedBuffer(new byte[300_000])).await(1, TimeUnit.MINUTES))
                .isTrue();
        b.schedule(Duration.ofSeconds(40), server.channel::close);
        global.newCloseFuture().awaitUninterruptibly();

        assertThat(server.bytes).isEqualTo(600_000);
        assertThat(client.channel.isOpen()).isFalse();
        assertThat(told).containsExactly(Thread.currentThread());
    }

    @Test
    void aLeakNamesItsHostAndPlaceButACrashedProcessLeaksNothing() {
        connect();
        client.channel.alloc().buffer();
        a.restart();
        server.channel.alloc().directBuffer();
        server.channel.alloc().compositeBuffer().writeInt(1).release();
        assertThatThrownBy(world::close)
                .isInstanceOf(BufferLeak.class)
                .hasMessageStartingWith(
                        "b leaked 1 ByteBuf. The first was allocated at dev.replicheck.simnet.HostTest.");
    }

    @Test
    void closingTheWorldEndsCodeThatAlwaysReconnects() {
        b.listen(80, server);
        reconnect();
        run(ofMillis(5));
        world.close();
        assertThat(a.channels().openChannels()).isZero();
    }

    private void reconnect() {
        a.connect("b", 80, new Probe()).channel().closeFuture().addListener(closed -> reconnect());
    }

    @Test
    void badArgumentsAreRefusedByName() {
        assertThatThrownBy(() -> a.schedule(ofMillis(-1), () -> {})).hasMessageContaining("must not be negative");
        assertThatThrownBy(() -> a.every(Duration.ZERO, () -> {})).hasMessageContaining("longer than zero");
        assertThatThrownBy(() -> a.drift(Double.NaN)).hasMessageContaining("-0.5 to 0.5");
        assertThatThrownBy(() -> Links.lan().withLoss(5))
                .hasMessage("Loss must be from 0 to 1 (0.05 is 5%), but was 5.0");
        assertThatThrownBy(() -> Latency.between(ofMillis(2), ofMillis(1))).hasMessageContaining("below its minimum");
        assertThatThrownBy(() -> new World(1, Overrides.NONE, false).network().link(a, b))
                .hasMessage("The host a belongs to another simulation");
    }

    @Test
    void aDelayOfCenturiesNeverFires() {
        a.drift(0.1);
        run(ofMillis(1));
        a.schedule(Duration.ofDays(1_000_000), log("never"));
        run(Duration.ofDays(1));
        assertThat(ran).isEmpty();
    }
}
