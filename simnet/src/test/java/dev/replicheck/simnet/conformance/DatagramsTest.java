package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Probe;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.UnresolvedAddressException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatagramsTest extends Conformance {
    private InetSocketAddress serverAddress;

    @BeforeEach
    void bind() {
        succeed(transport.clientDatagrams().handler(client).bind(transport.anyClientPort()));
        succeed(transport.serverDatagrams().handler(server).bind(transport.anyServerPort()));
        await(() -> client.saw("active") && server.saw("active"));
        serverAddress = (InetSocketAddress) server.channel.localAddress();
    }

    private ChannelFuture send(String text) {
        return client.channel.writeAndFlush(new DatagramPacket(bytes(text), serverAddress));
    }

    @Test
    void datagramsKeepTheirBoundariesEvenWhenEmpty() {
        send("one");
        send("");
        send("two");
        await(() -> server.reads.size() == 3);
        assertThat(server.reads).containsExactly("one", "", "two");
    }

    @Test
    void aReplyToTheSenderArrives() {
        send("ping");
        await(() -> server.sender != null);
        server.channel.writeAndFlush(new DatagramPacket(bytes("pong"), server.sender));
        await(() -> client.text().equals("pong"));
        assertThat(client.sender).isEqualTo(serverAddress);
    }

    @Test
    void aDatagramLongerThanTheReadBufferIsCutShort() {
        send("x".repeat(3_000));
        await(() -> server.bytes > 0);
        assertThat(server.bytes).isEqualTo(2_048);
    }

    @Test
    void aLargerReadBufferTakesItWhole() {
        server.channel.config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(4_096));
        send("x".repeat(3_000));
        await(() -> server.bytes > 0);
        assertThat(server.bytes).isEqualTo(3_000);
    }

    @Test
    void anOversizedDatagramFailsAlone() {
        assertThat(failureOf(send("x".repeat(70_000)))).isInstanceOf(IOException.class);
        send("next");
        await(() -> server.text().equals("next"));
    }

    @Test
    void aBareBufferNeedsAConnectedChannel() {
        assertThat(failureOf(client.channel.writeAndFlush(bytes("nowhere"))))
                .isInstanceOf(NotYetConnectedException.class);
    }

    @Test
    void aConnectedChannelHearsOnlyItsPeer() {
        succeed(client.channel.connect(serverAddress));
        client.channel.writeAndFlush(bytes("hello"));
        await(() -> server.sender != null);
        Channel stranger = succeed(
                        transport.serverDatagrams().handler(new Probe()).bind(transport.anyServerPort()))
                .channel();
        succeed(stranger.writeAndFlush(new DatagramPacket(bytes("stranger"), server.sender)));
        server.channel.writeAndFlush(new DatagramPacket(bytes("peer"), server.sender));
        await(() -> client.bytes > 0);
        assertThat(client.reads).containsExactly("peer");
    }

    @Test
    void anOptionReadsBackAsItWasSet() {
        assertThat(client.channel.config().getOption(ChannelOption.SO_REUSEADDR))
                .isFalse();
        assertThat(client.channel.config().setOption(ChannelOption.SO_REUSEADDR, true))
                .isTrue();
        assertThat(client.channel.config().getOption(ChannelOption.SO_REUSEADDR))
                .isTrue();
    }

    @Test
    void aTakenPortCannotBeBound() {
        assertThat(failureOf(transport.serverDatagrams().handler(new Probe()).bind(serverAddress)))
                .isInstanceOf(BindException.class);
    }

    @Test
    void aConnectedChannelCannotSendElsewhere() {
        succeed(client.channel.connect(serverAddress));
        InetSocketAddress elsewhere = (InetSocketAddress) client.channel.localAddress();
        assertThat(failureOf(client.channel.writeAndFlush(new DatagramPacket(bytes("no"), elsewhere))))
                .isInstanceOf(AlreadyConnectedException.class);
        succeed(send("yes"));
        await(() -> server.text().equals("yes"));
        succeed(client.channel.disconnect());
        assertThat(client.channel.remoteAddress()).isNull();
        succeed(client.channel.writeAndFlush(new DatagramPacket(bytes("now"), elsewhere)));
        await(() -> client.text().equals("now"));
    }

    private void closeServer() {
        succeed(server.channel.close());
        idle();
    }

    @Test
    void onlyAConnectedChannelHearsThatAPortIsUnreachable() {
        closeServer();
        send("unconnected");
        idle();
        assertThat(client.error).isNull();
        succeed(client.channel.connect(serverAddress));
        send("connected");
        await(() -> client.error != null);
        assertThat(client.error).isInstanceOf(PortUnreachableException.class);
        assertThat(client.channel.isActive()).isTrue();
    }

    @Test
    void aChannelThatDoesNotReadHearsItOnceFromItsNextWrite() {
        closeServer();
        client.channel.config().setAutoRead(false);
        succeed(client.channel.connect(serverAddress));
        succeed(send("first"));
        idle();
        assertThat(failureOf(send("second"))).isInstanceOf(PortUnreachableException.class);
        succeed(send("third"));
    }

    @Test
    void aHeapBufferIsCopiedWhenItIsWritten() {
        byte[] scratch = {'a'};
        client.channel.write(new DatagramPacket(Unpooled.wrappedBuffer(scratch), serverAddress));
        scratch[0] = 'b';
        client.channel.flush();
        await(() -> server.bytes == 1);
        assertThat(server.text()).isEqualTo("a");
    }

    @Test
    void anUnresolvedRecipientFailsTheWriteAtOnce() {
        DatagramPacket packet = new DatagramPacket(bytes("x"), InetSocketAddress.createUnresolved("server", 53));
        assertThat(client.channel.write(packet).cause()).isInstanceOf(UnresolvedAddressException.class);
        assertThat(packet.refCnt()).isZero();
    }

    /** Kernels differ in how much they add to each datagram, so the counts are ranges. */
    @ParameterizedTest
    @CsvSource({"1, 8, 15", "1000, 3, 4", "9000, 1, 1"})
    @EnabledOnOs(OS.LINUX)
    void theReceiveBufferHoldsTwiceItsSizeInDatagramsWithTheirOverhead(int length, int least, int most) {
        server.channel.config().setAutoRead(false).setOption(ChannelOption.SO_RCVBUF, 4_096);
        for (int i = 0; i < 40; i++) {
            send("x".repeat(length));
        }
        idle();
        server.channel.config().setAutoRead(true);
        idle();
        assertThat(server.reads.size()).isBetween(least, most);
        assertThat(server.rounds).isOne();
    }

    @Test
    @SuppressWarnings("deprecation")
    void aChannelThatIsActiveOnRegistrationIsBoundByItsFirstWrite() {
        Probe unbound = new Probe();
        succeed(transport
                .clientDatagrams()
                .option(ChannelOption.DATAGRAM_CHANNEL_ACTIVE_ON_REGISTRATION, true)
                .handler(unbound)
                .register());
        unbound.channel.writeAndFlush(new DatagramPacket(bytes("ping"), serverAddress));
        await(() -> server.sender != null);
        server.channel.writeAndFlush(new DatagramPacket(bytes("pong"), server.sender));
        await(() -> unbound.text().equals("pong"));
    }
}
