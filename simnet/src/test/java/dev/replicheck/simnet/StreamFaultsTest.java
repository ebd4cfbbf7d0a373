package dev.replicheck.simnet;

import static dev.replicheck.simnet.Probe.bytes;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.scheduler.HostFailure;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"socket-shaped", "embedded"})
class StreamFaultsTest extends TwoHosts {
    private static final LinkProfile TEN_MS =
            Links.perfect().withLatency(Latency.fixed(ofMillis(10))).withGiveUpAfter(ofSeconds(5));

    @Parameter
    String kind;

    @BeforeEach
    void chooseEndpoints() {
        world.network().defaultProfile(TEN_MS);
        if (kind.equals("embedded")) {
            world.useEmbeddedChannels();
        }
    }

    @Test
    void connectingTakesARoundTripAndBytesTakeTheLatency() {
        b.listen(80, server);
        ChannelFuture connecting = a.connect("b", 80, client);
        assertThat(millisUntil(connecting::isSuccess)).isEqualTo(20);
        assertThat(connecting.channel() instanceof EmbeddedChannel).isEqualTo(kind.equals("embedded"));
        send("hello");
        assertThat(millisUntil(() -> server.text().equals("hello"))).isEqualTo(10);
        assertThat(List.of(ab.bytesSent(), ba.bytesSent(), a.bytesSent())).containsExactly(5L, 0L, 5L);
    }

    @Test
    void aFailedConnectSaysWhy() {
        ChannelFuture refused = a.connect("b", 81, new Probe());
        ChannelFuture unknown = a.connect("bee", 80, new Probe());
        world.host("down").crash();
        world.network().profile(world.host("down"), Links.perfect());
        ChannelFuture unanswered = a.connect("down", 80, new Probe());
        assertThat(millisUntil(unanswered::isDone)).isEqualTo(30_000);
        assertThat(refused.cause()).isInstanceOf(ConnectException.class).hasMessageStartingWith("Connection refused");
        assertThat(unknown.cause()).isInstanceOf(UnknownHostException.class).hasMessageContaining("[a, b");
        assertThat(unanswered.cause()).isInstanceOf(ConnectTimeoutException.class);
        assertThat(a.channels().openChannels()).isZero();
    }

    @Test
    void bandwidthSpreadsALargeWrite() {
        connect();
        ab.profile(TEN_MS.withBandwidth(10_000));
        send("x".repeat(20_000));
        assertThat(millisUntil(() -> server.bytes == 20_000)).isEqualTo(2_010);
    }

    @Test
    void aLostPacketBlocksThoseBehindItUntilItIsRetransmitted() {
        connect();
        ab.profile(TEN_MS.withLoss(1));
        send("lost ");
        ab.profile(TEN_MS);
        send("behind");
        assertThat(millisUntil(() -> server.bytes > 0)).isEqualTo(220 + 10);
        assertThat(server.reads).containsExactly("lost behind");
    }

    @Test
    void endlessLossEndsInATimeOutThatLosesWhatWasUnderWay() {
        connect();
        ab.profile(TEN_MS.withLoss(1));
        send("doomed");
        assertThat(millisUntil(() -> client.saw("inactive"))).isEqualTo(220 + 440 + 880 + 1_760 + 3_520);
        assertThat(client.error).hasMessage("Connection timed out");
        assertThat(server.channel.isActive()).isTrue();
        assertThat(losses()).containsExactly("timed out");
    }

    @Test
    void calmingRetransmitsAtOnce() {
        connect();
        ab.profile(TEN_MS.withLoss(1));
        send("late");
        run(ofSeconds(2));
        world.network().calm();
        assertThat(millisUntil(() -> server.bytes == 4)).isEqualTo(10);
    }

    @Test
    void aShortPartitionOnlyStalls() {
        connect();
        send("under way ");
        world.network().partition(a, b);
        run(ofSeconds(4));
        send("and later");
        assertThat(server.text()).isEmpty();
        world.network().heal(a, b);
        run(ofSeconds(10));
        assertThat(server.text()).isEqualTo("under way and later");
        assertThat(client.channel.isActive()).isTrue();
    }

    @Test
    void aOneWayPartitionDeliversTheOtherWayUntilTheSenderMissesItsAcknowledgements() {
        connect();
        ba.partition();
        send("heard");
        assertThat(millisUntil(() -> client.saw("inactive"))).isEqualTo(5_010);
        assertThat(server.text()).isEqualTo("heard");
    }

    @Test
    void anIsolatedHostIsCutOffFromHostsMadeLater() {
        b.listen(80, server);
        world.network().isolate(b);
        ChannelFuture connecting = world.host("c").connect("b", 80, client);
        run(ofSeconds(1));
        assertThat(connecting.isDone()).isFalse();
        world.heal();
        assertThat(millisUntil(connecting::isSuccess)).isEqualTo(20);
    }

    @Test
    void aHoldNeverTimesOut() {
        connect();
        ab.hold();
        send("held");
        run(ofMinutes(1));
        assertThat(server.text()).isEmpty();
        ab.release();
        assertThat(millisUntil(() -> server.bytes == 4)).isZero();
    }

    @Test
    void aResetEndsBothSidesAndLosesWhatWasUnderWay() {
        connect();
        assertThat(world.network().connectedPairs()).containsExactly(ab);
        send("lost");
        ba.reset();
        run(ofSeconds(1));
        assertThat(server.events)
                .containsExactly("registered", "active", "SocketException", "inactive", "unregistered");
        assertThat(client.events).isEqualTo(server.events);
        assertThat(losses()).containsExactly("connection reset");
        assertThat(world.network().connectedPairs()).isEmpty();
    }

    @Test
    void aHalfOpenConnectionIsSilentWhileNewOnesWork() {
        connect();
        ab.halfOpen();
        send("unheard");
        ChannelFuture second = a.connect("b", 80, new Probe());
        run(ofSeconds(1));
        assertThat(second.isSuccess()).isTrue();
        assertThat(server.text()).isEmpty();
        assertThat(client.channel.isActive()).isTrue();
        world.heal();
        run(ofMillis(1));
        assertThat(client.error).hasMessage("Connection reset");
        assertThat(second.channel().isActive()).isTrue();
    }

    @Test
    void aCrashIsSilentUntilThePeerWritesToTheRestartedHost() {
        connect();
        b.crash();
        run(ofSeconds(1));
        b.restart();
        run(ofMinutes(1));
        assertThat(client.events).containsExactly("registered", "active");
        send("anyone?");
        assertThat(millisUntil(() -> client.saw("inactive"))).isEqualTo(20);
        assertThat(client.error).hasMessage("Connection reset");
        assertThat(server.events).containsExactly("registered", "active");
        assertThat(millisUntil(a.connect("b", 80, new Probe())::isSuccess)).isEqualTo(20);
    }

    @Test
    void aCrashLosesOnlyWhatWasNotYetOnTheWire() {
        connect();
        send("on the wire");
        ab.profile(TEN_MS.withLoss(1));
        send("lost");
        ab.profile(TEN_MS);
        a.crash();
        run(ofSeconds(10));
        assertThat(server.text()).isEqualTo("on the wire");
        assertThat(losses()).containsExactly("the sender crashed");
    }

    @Test
    void aPausedHostReadsEverythingWhenItResumes() {
        connect();
        b.pause();
        send("one ");
        run(ofMinutes(1));
        send("two");
        client.channel.close();
        run(ofSeconds(1));
        assertThat(server.events).containsExactly("registered", "active");
        b.resume();
        assertThat(millisUntil(() -> server.saw("inactive"))).isZero();
        assertThat(server.reads).containsExactly("one two");
    }

    @Test
    void aHostThatStopsReadingPushesBackOnceBothBuffersAreFull() {
        connect();
        b.stopReading();
        int written = 0;
        for (; client.channel.isWritable(); written += 1_024) {
            send("x".repeat(1_024));
            run(ofMillis(1));
        }
        assertThat(written / 1_024).isEqualTo(128 + 59);
        assertThat(client.channel.bytesBeforeWritable()).isPositive();
        b.resumeReading();
        assertThat(millisUntil(client.channel::isWritable)).isEqualTo(10);
        run(ofSeconds(1));
        assertThat(server.bytes).isEqualTo(written);
        assertThat(client.events).endsWith("unwritable", "writable");
    }

    @Test
    void aCloseDeliversWhatWasWrittenThoughThePeerIsStillSending() {
        connect();
        ab.profile(TEN_MS.withBandwidth(10_000));
        send("x".repeat(5_000));
        client.channel.close();
        server.channel.writeAndFlush(bytes("crossing"));
        millisUntil(() -> server.saw("inactive"));
        assertThat(server.bytes).isEqualTo(5_000);
    }

    @Test
    void idleHandlersRunOnTheHostsDriftingClock() {
        connect();
        b.drift(0.25);
        b.run(() -> server.channel.pipeline().addFirst(new IdleStateHandler(10, 0, 0)));
        assertThat(millisUntil(() -> server.saw("DefaultIdleStateEvent"))).isEqualTo(8_000);
    }

    @Test
    void anExceptionThatNoHandlerTakesFailsTheRunButAResetDoesNot() {
        b.listen(80, new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new LineBasedFrameDecoder(4));
            }
        });
        a.connect("b", 80, client).syncUninterruptibly();
        run(ofSeconds(1));
        ab.reset();
        a.connect("b", 80, client).syncUninterruptibly();
        send("far too long\n");
        assertThatThrownBy(() -> run(ofSeconds(1)))
                .isInstanceOf(HostFailure.class)
                .hasMessageContainingAll("a pipeline on b", "TooLongFrameException");
    }

    @Test
    void datagramsAreAnsweredAtTheirSender() {
        bindDatagrams();
        sendDatagram("ping");
        millisUntil(() -> server.sender != null);
        server.channel.writeAndFlush(new DatagramPacket(bytes("pong"), server.sender));
        assertThat(millisUntil(() -> client.text().equals("pong"))).isEqualTo(10);
        assertThatThrownBy(() -> b.bindDatagrams(53, new Probe())).hasMessage("Address already in use: port 53 on b");
    }

    @Test
    void aWriterThatWaitsForRoomLearnsThatItsPeerHasRestarted() {
        connect();
        b.stopReading();
        send("x".repeat(300_000));
        run(ofSeconds(1));

        b.restart();
        run(ofSeconds(1));

        assertThat(client.channel.isOpen()).isFalse();
    }

    @Test
    void aBufferThatATimerIsYetToWriteIsNoLeak() {
        connect();
        ByteBuf later = client.channel.alloc().buffer().writeInt(1);
        client.channel.eventLoop().schedule(() -> client.channel.writeAndFlush(later), 5, TimeUnit.SECONDS);

        world.close();

        assertThat(later.refCnt()).isZero();
    }
}
