package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.NotYetConnectedException;
import org.junit.jupiter.api.Test;

class ConnectingTest extends Conformance {
    @Test
    void bothEndsAreRegisteredAndThenActive() {
        connect();
        assertThat(client.events).containsExactly("registered", "active");
        assertThat(server.events).containsExactly("registered", "active");
    }

    @Test
    void theConnectFutureIsDoneBeforeChannelActive() {
        listen();
        dialler.connect(listener.localAddress()).addListener(future -> client.events.add("connected"));
        await(() -> client.saw("active"));
        assertThat(client.events).containsExactly("registered", "connected", "active");
    }

    @Test
    void eachEndKnowsTheOthersAddress() {
        connect();
        assertThat(client.channel.remoteAddress()).isEqualTo(listener.localAddress());
        assertThat(server.channel.remoteAddress()).isEqualTo(client.channel.localAddress());
        assertThat(server.channel.parent()).isSameAs(listener);
    }

    @Test
    void anInitializerGetsASocketChannelWithItsOptions() {
        acceptor.childOption(ChannelOption.SO_KEEPALIVE, true).childHandler(new ChannelInitializer<SocketChannel>() {
            @Override
            protected void initChannel(SocketChannel channel) {
                channel.pipeline().addLast(server);
            }
        });
        connect();
        assertThat(((SocketChannel) server.channel).config().isKeepAlive()).isTrue();
        assertThat(server.channel.config().getOption(ChannelOption.TCP_NODELAY)).isTrue();
    }

    @Test
    void aClosedPortRefuses() {
        listen();
        SocketAddress address = listener.localAddress();
        succeed(listener.close());
        idle();
        assertThat(failureOf(dialler.connect(address)))
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("Connection refused");
        await(() -> client.saw("unregistered"));
        assertThat(client.events).containsExactly("registered", "unregistered");
    }

    @Test
    void aTakenPortCannotBeBound() {
        listen();
        assertThat(failureOf(acceptor.bind(listener.localAddress())))
                .isInstanceOf(BindException.class)
                .hasMessageContaining("Address already in use");
    }

    @Test
    void aChannelConnectsOnlyOnce() {
        connect();
        assertThat(failureOf(client.channel.connect(listener.localAddress())))
                .isInstanceOf(AlreadyConnectedException.class);
        assertThat(client.channel.isOpen()).isFalse();
    }

    @Test
    void writingBeforeConnectingFails() {
        Channel channel = succeed(dialler.register()).channel();
        assertThat(failureOf(channel.writeAndFlush(bytes("early")))).isInstanceOf(NotYetConnectedException.class);
    }

    @Test
    void whatWasWrittenBeforeConnectingLeavesWithTheFirstFlush() {
        listen();
        Channel channel = succeed(dialler.register()).channel();
        channel.write(bytes("early "));
        succeed(channel.connect(listener.localAddress()));
        channel.writeAndFlush(bytes("late"));
        await(() -> server.bytes == 10);
        assertThat(server.text()).isEqualTo("early late");
    }

    @Test
    void aListenerThatDoesNotReadStillCompletesHandshakes() {
        acceptor.option(ChannelOption.AUTO_READ, false);
        listen();
        succeed(dialler.connect(listener.localAddress())).channel().writeAndFlush(bytes("waiting"));
        idle();
        assertThat(server.events).isEmpty();
        listener.read();
        await(() -> server.text().equals("waiting"));
    }

    @Test
    void closingAListenerResetsWhatItHadNotAccepted() {
        acceptor.option(ChannelOption.AUTO_READ, false);
        listen();
        succeed(dialler.connect(listener.localAddress()));
        idle();
        listener.close();
        await(() -> client.saw("inactive"));
        assertThat(client.error).isInstanceOf(SocketException.class).hasMessage("Connection reset");
    }

    @Test
    void closingAListenerLeavesAcceptedChannelsOpen() {
        connect();
        succeed(listener.close());
        client.channel.writeAndFlush(bytes("still here"));
        await(() -> server.text().equals("still here"));
    }
}
