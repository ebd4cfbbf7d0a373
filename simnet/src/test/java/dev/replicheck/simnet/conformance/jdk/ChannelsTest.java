package dev.replicheck.simnet.conformance.jdk;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChannelsTest extends JdkConformance {
    private final ByteBuffer buffer = ByteBuffer.allocate(100);
    private ServerSocketChannel listener;
    private SocketChannel client;
    private SocketChannel server;

    private SocketAddress listen() throws IOException {
        listener = own(ServerSocketChannel.open())
                .setOption(StandardSocketOptions.SO_RCVBUF, 8_192)
                .bind(anyPort);
        return listener.getLocalAddress();
    }

    private void connect() throws IOException {
        client = own(SocketChannel.open(listen())).setOption(StandardSocketOptions.SO_SNDBUF, 8_192);
        server = own(listener.accept());
    }

    private SelectionKey register(SelectableChannel channel, int interest) throws IOException {
        return channel.configureBlocking(false).register(own(Selector.open()), interest);
    }

    private static int selected(SelectionKey key) throws IOException {
        key.selector().selectedKeys().clear();
        assertThat(key.selector().select(20_000)).isOne();
        return key.readyOps();
    }

    @Test
    void buffersAreGatheredAndScattered() throws Exception {
        connect();
        ByteBuffer direct = ByteBuffer.allocateDirect(3).put(bytes("def")).flip();
        assertThat(client.write(new ByteBuffer[] {bytes("abc"), bytes(""), direct}))
                .isEqualTo(6);
        idle();
        ByteBuffer first = ByteBuffer.allocateDirect(2);
        assertThat(server.read(new ByteBuffer[] {first, buffer})).isEqualTo(6);
        assertThat(text(first) + "|" + text(buffer)).isEqualTo("ab|cdef");
    }

    @Test
    void aBlockingWriteReturnsOnlyWhenAllIsWritten() throws Exception {
        connect();
        byte[] sent = "0123456".repeat(FLOOD / 7).getBytes(UTF_8);
        ByteBuffer[] halves = {ByteBuffer.wrap(sent, 0, 70_001), ByteBuffer.wrap(sent, 70_001, sent.length - 70_001)};
        Background<Long> writer = new Background<>(() -> client.write(halves));
        assertThat(Arrays.equals(server.socket().getInputStream().readNBytes(sent.length), sent))
                .isTrue();
        assertThat(writer.result()).isEqualTo(sent.length);
    }

    @Test
    void anInterruptClosesTheChannelOfABlockedCall() throws Exception {
        connect();
        for (Background<?> call :
                List.of(new Background<>(listener::accept), new Background<>(() -> server.read(buffer)))) {
            call.thread.interrupt();
            assertThat(call.failure()).isInstanceOf(ClosedByInterruptException.class);
        }
        assertThat(client.read(buffer)).isEqualTo(-1);
    }

    @Test
    void aCloseEndsABlockedRead() throws Exception {
        connect();
        Background<Integer> reader = new Background<>(() -> server.read(buffer));
        server.close();
        assertThat(reader.failure()).isInstanceOf(AsynchronousCloseException.class);
    }

    @Test
    void closingWithBytesUnreadResetsThePeer() throws Exception {
        connect();
        client.write(bytes("unread"));
        idle();
        server.close();
        assertThatThrownBy(() -> client.read(buffer))
                .isInstanceOf(SocketException.class)
                .hasMessage("Connection reset");
    }

    @Test
    void theAdaptorsReadTimesOut() throws Exception {
        connect();
        server.socket().setSoTimeout(10);
        assertThatThrownBy(server.socket().getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void loopsThatPollLetThingsHappen() throws Exception {
        client = own(SocketChannel.open());
        client.configureBlocking(false);
        client.connect(listen());
        listener.configureBlocking(false);
        while (!client.finishConnect() || (server = listener.accept()) == null) {
            Thread.onSpinWait();
        }
        own(server).write(bytes("x"));
        SelectionKey key = register(client, OP_READ);
        while (key.selector().selectNow() == 0) {
            Thread.onSpinWait();
        }
        assertThat(client.read(buffer)).isOne();
    }

    @Test
    void aSelectorFollowsAConnectionFromStartToEnd() throws Exception {
        client = own(SocketChannel.open());
        SelectionKey key = register(client, OP_CONNECT | OP_READ | OP_WRITE);
        assertThat(client.connect(listen())).isFalse();
        assertThat(selected(key)).isEqualTo(OP_CONNECT);
        assertThat(client.finishConnect()).isTrue();
        assertThat(selected(key)).isEqualTo(OP_WRITE);
        assertThat(selected(register(listener, OP_ACCEPT))).isEqualTo(OP_ACCEPT);
        own(listener.accept()).shutdownOutput();
        assertThat(selected(key.interestOps(OP_READ))).isEqualTo(OP_READ);
        assertThat(client.read(buffer)).isEqualTo(-1);
        assertThat(selected(key)).isEqualTo(OP_READ);
    }

    @Test
    void aRefusedConnectIsReadyForEverything() throws Exception {
        SocketAddress address = listen();
        listener.close();
        client = own(SocketChannel.open());
        SelectionKey key = register(client, OP_CONNECT | OP_READ);
        client.connect(address);
        assertThat(selected(key)).isEqualTo(OP_CONNECT | OP_READ);
        assertThatThrownBy(client::finishConnect)
                .isInstanceOf(ConnectException.class)
                .hasMessage("Connection refused");
        assertThat(key.isValid()).isFalse();
    }

    @Test
    void aResetChannelIsReadyForEverything() throws Exception {
        connect();
        SelectionKey key = register(server, OP_READ | OP_CONNECT);
        client.setOption(StandardSocketOptions.SO_LINGER, 0).close();
        idle();
        assertThat(selected(key)).isEqualTo(OP_READ | OP_CONNECT);
    }

    @Test
    void aFullSocketIsWritableAgainOnceItsPeerReads() throws Exception {
        connect();
        SelectionKey key = register(client, OP_WRITE);
        int written = 0;
        while (key.selector().select(it -> {}, 50) > 0) {
            written += client.write(ByteBuffer.allocate(100_000));
        }
        server.socket().getInputStream().skipNBytes(written);
        assertThat(selected(key)).isEqualTo(OP_WRITE);
    }

    @Test
    void aKeyThatIsStillSelectedIsNotCountedAgain() throws Exception {
        connect();
        SelectionKey key = register(client, OP_WRITE);
        selected(key);
        assertThat(key.selector().select()).isZero();
        assertThat(key.selector().selectedKeys()).containsExactly(key);
        assertThatThrownBy(() -> key.selector().selectedKeys().add(key))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aChangeOfInterestNeedsAWakeUp() throws Exception {
        connect();
        SelectionKey key = register(client, OP_READ);
        Background<Integer> selection = new Background<>(key.selector()::select);
        idle();
        key.interestOps(OP_WRITE);
        idle();
        assertThat(selection.task).isNotDone();
        key.selector().wakeup();
        assertThat(selection.result()).isZero();
        assertThat(selected(key)).isEqualTo(OP_WRITE);
    }

    @Test
    void aWakeUpAnInterruptAndACloseEachEndASelection() throws Exception {
        Selector selector = own(Selector.open());
        assertThat(selector.wakeup().select()).isZero();
        Background<Integer> interrupted = new Background<>(selector::select);
        assertThat(interrupted.task).isNotDone();
        interrupted.thread.interrupt();
        assertThat(interrupted.result()).isZero();
        Background<Integer> closed = new Background<>(selector::select);
        selector.close();
        assertThat(closed.result()).isZero();
        assertThatThrownBy(selector::selectNow).isInstanceOf(ClosedSelectorException.class);
    }

    @Test
    void aClosedListenerKeepsItsPortUntilTheNextSelection() throws Exception {
        SocketAddress address = listen();
        Selector selector = register(listener, OP_ACCEPT).selector();
        listener.close();
        assertThat(selector.keys()).hasSize(1);
        assertThatThrownBy(() -> own(ServerSocketChannel.open()).bind(address)).isInstanceOf(BindException.class);
        selector.selectNow();
        assertThat(selector.keys()).isEmpty();
        own(ServerSocketChannel.open()).bind(address);
    }

    @Test
    void aPipeCarriesBytesFillsUpAndEnds() throws Exception {
        Pipe pipe = Pipe.open();
        SelectionKey key = register(own(pipe.source()), OP_READ);
        assertThat(pipe.source().read(buffer)).isZero();
        own(pipe.sink()).configureBlocking(false);
        assertThat(pipe.sink().write(ByteBuffer.allocate(FLOOD))).isEqualTo(65_536);
        assertThat(selected(key)).isEqualTo(OP_READ);
        pipe.sink().close();
        assertThat(pipe.source().read(ByteBuffer.allocate(FLOOD))).isEqualTo(65_536);
        assertThat(pipe.source().read(buffer)).isEqualTo(-1);
    }

    @Test
    void aPipeWhoseReaderHasGoneBreaks() throws Exception {
        Pipe pipe = Pipe.open();
        Background<Integer> reader = new Background<>(() -> pipe.source().read(buffer));
        own(pipe.sink()).write(bytes("one"));
        assertThat(reader.result()).isEqualTo(3);
        pipe.source().close();
        assertThatThrownBy(() -> pipe.sink().write(bytes("two"))).hasMessage("Broken pipe");
    }

    @Test
    void aFileCanBeTransferredToASocket() throws Exception {
        connect();
        Path file = Files.writeString(Files.createTempFile("transfer", ".txt"), "0123456789".repeat(4_000));
        own(() -> Files.delete(file));
        Background<Long> sender =
                new Background<>(() -> own(FileChannel.open(file)).transferTo(2, 20_000, client));
        assertThat(server.socket().getInputStream().readNBytes(20_000))
                .asString()
                .startsWith("234")
                .endsWith("901");
        assertThat(sender.result()).isEqualTo(20_000);
    }
}
