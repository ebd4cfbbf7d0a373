package dev.replicheck.simnet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.util.NetUtil;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.UnresolvedAddressException;
import org.junit.jupiter.api.Test;

/** A host has many loopback addresses, so two of those stand for its inner and outer one. */
class AddressesTest extends Conformance {
    private static InetSocketAddress at(String literal, int port) {
        return new InetSocketAddress(NetUtil.createInetAddressFromIpAddressString(literal), port);
    }

    private static int portOf(Channel channel) {
        return ((InetSocketAddress) channel.localAddress()).getPort();
    }

    /** Makes the client a neighbour of the server, on the same host. */
    private int listenAt(String literal) {
        dialler = transport.neighbour().handler(client);
        listener = succeed(acceptor.bind(at(literal, 0))).channel();
        return portOf(listener);
    }

    @Test
    void aPortAnswersOnlyAtTheAddressThatItIsBoundTo() {
        int port = listenAt("127.0.0.1");
        assertThat(failureOf(dialler.connect(at("127.0.0.2", port)))).isInstanceOf(ConnectException.class);
        succeed(dialler.connect(at("127.0.0.1", port)));
    }

    @Test
    void twoAddressesCanEachHaveAListenerOnOnePort() {
        int port = listenAt("127.0.0.1");
        Channel second = succeed(acceptor.bind(at("127.0.0.2", port))).channel();
        succeed(dialler.connect(at("127.0.0.2", port)));
        await(() -> server.saw("active"));
        assertThat(server.channel.parent()).isSameAs(second);
        assertThat(server.channel.localAddress()).isEqualTo(at("127.0.0.2", port));
        assertThat(server.channel.remoteAddress()).isEqualTo(at("127.0.0.1", portOf(client.channel)));
    }

    @Test
    void aClientSpeaksFromTheAddressThatItBound() {
        int port = listenAt("127.0.0.1");
        Channel channel = succeed(dialler.bind(at("127.0.0.3", 0))).channel();
        InetSocketAddress bound = (InetSocketAddress) channel.localAddress();
        assertThat(bound.getPort()).isPositive();
        succeed(channel.connect(at("127.0.0.1", port)));
        await(() -> server.saw("active"));
        assertThat(server.channel.remoteAddress()).isEqualTo(at("127.0.0.3", bound.getPort()));
    }

    @Test
    void aClientCannotBindAPortThatIsInUse() {
        InetSocketAddress address = at("127.0.0.1", listenAt("127.0.0.1"));
        Channel first = succeed(dialler.connect(address)).channel();
        assertThat(failureOf(dialler.connect(address, address))).cause().isInstanceOf(BindException.class);
        assertThat(failureOf(dialler.connect(address, first.localAddress())))
                .cause()
                .isInstanceOf(BindException.class);
        assertThat(failureOf(acceptor.bind(first.localAddress()))).isInstanceOf(BindException.class);
    }

    @Test
    void aPortCanBeListenedOnAgainWhileItsConnectionsLive() {
        connect();
        SocketAddress address = listener.localAddress();
        succeed(listener.close());
        idle();
        assertThat(failureOf(acceptor.clone()
                        .option(ChannelOption.SO_REUSEADDR, false)
                        .bind(address)))
                .isInstanceOf(BindException.class);
        succeed(acceptor.bind(address));
    }

    @Test
    void aChannelLooksNoNameUp() {
        SocketAddress unresolved = InetSocketAddress.createUnresolved("server", 80);
        Channel channel = succeed(dialler.register()).channel();
        assertThat(channel.localAddress()).isNull();
        assertThat(channel.remoteAddress()).isNull();
        assertThat(failureOf(channel.connect(unresolved))).isInstanceOf(UnresolvedAddressException.class);
        assertThat(channel.isOpen()).isFalse();
        assertThat(failureOf(acceptor.bind(unresolved))).isInstanceOf(UnresolvedAddressException.class);
    }

    @Test
    void bothAddressesOutliveTheConnection() {
        connect();
        SocketAddress local = client.channel.localAddress();
        SocketAddress remote = client.channel.remoteAddress();
        succeed(client.channel.close());
        assertThat(client.channel.localAddress()).isEqualTo(local);
        assertThat(client.channel.remoteAddress()).isEqualTo(remote);
    }
}
