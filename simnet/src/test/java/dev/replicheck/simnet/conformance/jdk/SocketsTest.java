package dev.replicheck.simnet.conformance.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class SocketsTest extends JdkConformance {
    private ServerSocket listener;
    private Socket client;
    private Socket server;

    private void listen() throws IOException {
        listener = own(new ServerSocket());
        listener.setReceiveBufferSize(8_192);
        listener.bind(anyPort);
    }

    private void connect() throws IOException {
        listen();
        client = own(new Socket(loopback, listener.getLocalPort()));
        client.setSendBufferSize(8_192);
        server = own(listener.accept());
    }

    private static int write(Socket socket, int length) throws IOException {
        socket.getOutputStream().write(new byte[length]);
        return length;
    }

    @Test
    void eachEndKnowsTheOthersAddressButNotItsName() throws Exception {
        connect();
        assertThat(server.getRemoteSocketAddress()).isEqualTo(client.getLocalSocketAddress());
        assertThat(server.getRemoteSocketAddress()).hasToString("/127.0.0.1:" + client.getLocalPort());
        assertThat(server.getLocalSocketAddress()).isEqualTo(listener.getLocalSocketAddress());
        assertThat(server.getInetAddress().getHostName()).isEqualTo("localhost");
    }

    @Test
    void aHalfClosedSocketStillGetsItsReply() throws Exception {
        connect();
        client.getOutputStream().write("request".getBytes(UTF_8));
        client.shutdownOutput();
        idle();
        assertThat(server.getInputStream().available()).isEqualTo(7);
        server.getInputStream().transferTo(server.getOutputStream());
        server.close();
        assertThat(client.getInputStream().readAllBytes()).asString().isEqualTo("request");
    }

    @Test
    void aClosedPortRefusesAndATakenOneCannotBeBound() throws Exception {
        listen();
        int port = listener.getLocalPort();
        assertThatThrownBy(() -> new ServerSocket(port, 0, loopback))
                .isInstanceOf(BindException.class)
                .hasMessage("Address already in use");
        listener.close();
        assertThatThrownBy(() -> new Socket(loopback, port))
                .isInstanceOf(ConnectException.class)
                .hasMessage("Connection refused");
    }

    @Test
    void anAcceptAndAReadTimeOutAndCanBeTriedAgain() throws Exception {
        connect();
        listener.setSoTimeout(10);
        server.setSoTimeout(10);
        assertThatThrownBy(listener::accept)
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("Accept timed out");
        assertThatThrownBy(server.getInputStream()::read)
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("Read timed out");
        write(client, 1);
        idle();
        assertThat(server.getInputStream().read()).isZero();
    }

    @Test
    void aWriterWaitsForAPeerThatDoesNotRead() throws Exception {
        connect();
        Background<Integer> writer = new Background<>(() -> write(client, FLOOD));
        assertThat(writer.task).isNotDone();
        assertThat(server.getInputStream().readNBytes(FLOOD)).hasSize(FLOOD);
        assertThat(writer.result()).isEqualTo(FLOOD);
    }

    @Test
    void aCloseEndsTheCallsOfOtherThreads() throws Exception {
        connect();
        List<Background<?>> blocked = List.of(
                new Background<>(listener::accept),
                new Background<>(client.getInputStream()::read),
                new Background<>(() -> write(client, FLOOD)));
        listener.close();
        client.close();
        for (Background<?> call : blocked) {
            assertThat(call.failure())
                    .isInstanceOf(SocketException.class)
                    .hasMessageMatching("Socket closed|Broken pipe");
        }
    }

    @Test
    void anInterruptDoesNotEndARead() throws Exception {
        connect();
        Background<Integer> reader = new Background<>(server.getInputStream()::read);
        reader.thread.interrupt();
        idle();
        write(client, 1);
        assertThat(reader.result()).isZero();
    }

    @Test
    void shuttingTheInputEndsARead() throws Exception {
        connect();
        Background<Integer> reader = new Background<>(server.getInputStream()::read);
        server.shutdownInput();
        assertThat(reader.result()).isEqualTo(-1);
    }

    private void resetByClient() throws Exception {
        client.setSoLinger(true, 0);
        client.close();
        idle();
    }

    @Test
    void aResetIsReadAfterWhatHadArrived() throws Exception {
        connect();
        write(client, 1);
        resetByClient();
        InputStream in = server.getInputStream();
        assertThat(in.read()).isZero();
        assertThatThrownBy(in::read).isInstanceOf(SocketException.class).hasMessage("Connection reset");
        assertThatThrownBy(in::read).hasMessage("Connection reset");
        assertThatThrownBy(() -> write(server, 1))
                .isInstanceOf(SocketException.class)
                .hasMessage("Broken pipe");
    }

    @Test
    void aWriteThatHearsOfAResetKeepsItFromTheRead() throws Exception {
        connect();
        resetByClient();
        assertThatThrownBy(() -> write(server, 1)).hasMessage("Connection reset by peer");
        assertThatThrownBy(() -> write(server, 1)).hasMessage("Broken pipe");
        assertThat(server.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void onlyTheSecondWriteToAClosedPeerFails() throws Exception {
        connect();
        client.close();
        idle();
        write(server, 1);
        idle();
        assertThatThrownBy(() -> write(server, 1)).hasMessage("Broken pipe");
        assertThat(server.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void urgentDataIsNotReadButFindsAClosedPeer() throws Exception {
        connect();
        client.sendUrgentData(7);
        write(client, 1);
        assertThat(server.getInputStream().read()).isZero();
        server.close();
        client.sendUrgentData(7);
        idle();
        assertThatThrownBy(() -> client.sendUrgentData(7)).hasMessage("Broken pipe");
    }

    @Test
    void optionsReadBackAndAreInherited() throws Exception {
        connect();
        assertThat(List.of(client.getTcpNoDelay(), client.getKeepAlive(), client.getReuseAddress()))
                .containsOnly(false);
        assertThat(client.getSoLinger()).isEqualTo(-1);
        client.setTcpNoDelay(true);
        client.setSoLinger(true, 100_000);
        assertThat(client.getTcpNoDelay()).isTrue();
        assertThat(client.getSoLinger()).isEqualTo(65_535);
        assertThat(client.getSendBufferSize()).isEqualTo(8_192);
        assertThat(server.getReceiveBufferSize()).isEqualTo(8_192);
        assertThat(server.getReuseAddress()).isTrue();
        assertThatThrownBy(() -> client.setOption(StandardSocketOptions.SO_RCVBUF, -1))
                .hasMessage("Invalid send/receive buffer size");
    }

    @Test
    void aChannelHasTheOptionsOfASocket() throws Exception {
        Socket socket = own(SocketChannel.open()).socket();
        socket.setOOBInline(true);
        assertThat(socket.getOOBInline()).isTrue();
    }

    @Test
    void listenersThatReuseAPortShareIt() throws Exception {
        ServerSocket first = own(new ServerSocket()).setOption(StandardSocketOptions.SO_REUSEPORT, true);
        ServerSocket second = own(new ServerSocket()).setOption(StandardSocketOptions.SO_REUSEPORT, true);
        first.bind(anyPort);
        second.bind(first.getLocalSocketAddress());
        for (int i = 0; i < 30; i++) {
            own(new Socket(loopback, first.getLocalPort()));
        }
        assertThat(own(first.accept()).getLocalPort())
                .isEqualTo(own(second.accept()).getLocalPort());
    }

    @Test
    void aLoopThatAsksHowMuchIsAvailableLetsItArrive() throws Exception {
        connect();
        write(client, 3);
        while (server.getInputStream().available() == 0) {
            Thread.onSpinWait();
        }
        assertThat(server.getInputStream().available()).isEqualTo(3);
    }

    @Test
    void aFullBacklogKeepsAConnectWaiting() throws Exception {
        listener = own(new ServerSocket(0, 1, loopback));
        SocketAddress address = listener.getLocalSocketAddress();
        own(new Socket()).connect(address);
        own(new Socket()).connect(address);
        idle();
        assertThatThrownBy(() -> own(new Socket()).connect(address, 50)).isInstanceOf(SocketTimeoutException.class);
        own(listener.accept());
        own(new Socket()).connect(address, 20_000);
    }

    @Test
    void twoLoopbackAddressesAreApart() throws Exception {
        listen();
        InetAddress other = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        assertThatThrownBy(() -> new Socket(other, listener.getLocalPort())).isInstanceOf(IOException.class);
        own(new Socket(loopback, listener.getLocalPort(), other, 0));
        assertThat(own(listener.accept()).getInetAddress()).isEqualTo(other);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadsReadEndsByBytesATimeOutAnInterruptOrAClose() throws Exception {
        connect();
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Future<Integer> read = virtual.submit(() -> server.getInputStream().read());
        Future<Integer> writer = virtual.submit(() -> write(client, FLOOD));
        assertThat(read.get()).isZero();
        server.getInputStream().skipNBytes(FLOOD - 1);
        assertThat(writer.get()).isEqualTo(FLOOD);
        client.setSoTimeout(10);
        assertThatThrownBy(virtual.submit(() -> client.getInputStream().read())::get)
                .hasCauseInstanceOf(SocketTimeoutException.class);
        Future<Socket> closed = virtual.submit(listener::accept);
        Future<Integer> interrupted =
                virtual.submit(() -> server.getInputStream().read());
        idle();
        listener.close();
        assertThatThrownBy(closed::get).cause().hasMessage("Socket closed");
        virtual.shutdownNow();
        assertThatThrownBy(interrupted::get).cause().hasMessage("Closed by interrupt");
    }
}
