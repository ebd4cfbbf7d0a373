package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Probe;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.NotYetConnectedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
}
