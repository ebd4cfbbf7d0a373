package dev.replicheck.simnet.conformance.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.junit.jupiter.api.Test;

class DatagramSocketsTest extends JdkConformance {
    private final ByteBuffer buffer = ByteBuffer.allocate(4);

    private DatagramChannel open() throws IOException {
        return own(DatagramChannel.open()).bind(anyPort);
    }

    @Test
    void aReplyGoesToTheSenderAndALongPacketIsCutShort() throws Exception {
        DatagramSocket client = own(new DatagramSocket(anyPort));
        DatagramSocket server = own(new DatagramSocket(anyPort));
        client.send(new DatagramPacket("abcdef".getBytes(UTF_8), 6, server.getLocalSocketAddress()));
        DatagramPacket packet = new DatagramPacket(new byte[4], 4);
        server.receive(packet);
        assertThat(packet.getSocketAddress()).isEqualTo(client.getLocalSocketAddress());
        server.send(packet);
        DatagramPacket reply = new DatagramPacket(new byte[9], 9);
        client.receive(reply);
        assertThat(new String(reply.getData(), 0, reply.getLength(), UTF_8)).isEqualTo("abcd");
    }

    @Test
    void aReceiveEndsByATimeOutOrAClose() throws Exception {
        DatagramSocket socket = own(new DatagramSocket(anyPort));
        DatagramPacket packet = new DatagramPacket(new byte[1], 1);
        socket.setSoTimeout(10);
        assertThatThrownBy(() -> socket.receive(packet))
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("Receive timed out");
        socket.setSoTimeout(0);
        Background<Object> receiver = new Background<>(() -> {
            socket.receive(packet);
            return packet;
        });
        socket.close();
        assertThat(receiver.failure()).isInstanceOf(SocketException.class).hasMessage("Socket closed");
    }

    @Test
    void aSelectorSeesEvenAnEmptyDatagramOfEitherFamily() throws Exception {
        DatagramChannel ipv4 =
                own(DatagramChannel.open(StandardProtocolFamily.INET)).bind(anyPort);
        DatagramChannel dual = open();
        Selector selector = own(Selector.open());
        ipv4.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        assertThat(ipv4.receive(buffer)).isNull();
        dual.send(bytes(""), ipv4.getLocalAddress());
        assertThat(selector.select()).isOne();
        ipv4.send(bytes("back"), ipv4.receive(buffer));
        assertThat(dual.receive(buffer)).isEqualTo(ipv4.getLocalAddress());
    }

    @Test
    void aConnectedChannelHearsOnlyItsPeerUntilItDisconnects() throws Exception {
        DatagramChannel peer = open();
        DatagramChannel stranger = open();
        DatagramChannel channel = open().connect(peer.getLocalAddress());
        SocketAddress address = channel.getLocalAddress();
        stranger.send(bytes("no"), address);
        peer.send(bytes("yes"), address);
        channel.read(buffer);
        assertThat(text(buffer)).isEqualTo("yes");
        idle();
        assertThat(channel.disconnect().getLocalAddress()).isEqualTo(address);
        stranger.send(bytes("now"), address);
        assertThat(channel.receive(buffer.clear())).isEqualTo(stranger.getLocalAddress());
    }

    @Test
    void aConnectedChannelHearsThatAPortIsUnreachable() throws Exception {
        DatagramChannel gone = open();
        DatagramChannel channel = open().connect(gone.getLocalAddress());
        gone.close();
        channel.write(bytes("x"));
        assertThatThrownBy(() -> channel.read(buffer))
                .isInstanceOf(PortUnreachableException.class)
                .hasMessage(null);
        channel.write(bytes("x"));
        idle();
        assertThatThrownBy(() -> channel.write(bytes("x"))).isInstanceOf(PortUnreachableException.class);
    }

    @Test
    void anOversizedDatagramAndATakenPortAreRefused() throws Exception {
        DatagramChannel channel = open();
        SocketAddress address = channel.getLocalAddress();
        assertThatThrownBy(() -> channel.send(ByteBuffer.allocate(65_508), address))
                .isInstanceOf(SocketException.class)
                .hasMessage("Message too long");
        assertThatThrownBy(() -> new DatagramSocket(address))
                .isInstanceOf(BindException.class)
                .hasMessage("Address already in use");
    }

    @Test
    void ofTwoSocketsThatReuseAnAddressTheNewerReceives() throws Exception {
        DatagramChannel older = own(DatagramChannel.open())
                .setOption(StandardSocketOptions.SO_REUSEADDR, true)
                .bind(anyPort);
        DatagramChannel newer = own(DatagramChannel.open())
                .setOption(StandardSocketOptions.SO_REUSEADDR, true)
                .bind(older.getLocalAddress());
        older.send(bytes("x"), older.getLocalAddress());
        assertThat(newer.receive(buffer)).isEqualTo(older.getLocalAddress());
    }
}
