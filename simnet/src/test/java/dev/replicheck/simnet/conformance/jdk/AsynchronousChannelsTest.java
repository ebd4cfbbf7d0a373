package dev.replicheck.simnet.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.InterruptedByTimeoutException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.ReadPendingException;
import java.nio.channels.ShutdownChannelGroupException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

@OutsideSimulation("the cases start threads, for real or as a program")
class AsynchronousChannelsTest extends JdkConformance {
    private final ByteBuffer buffer = ByteBuffer.allocate(100);
    private AsynchronousChannelGroup group;
    private AsynchronousServerSocketChannel listener;
    private AsynchronousSocketChannel client;
    private AsynchronousSocketChannel server;

    private static final class Outcome<V> extends CompletableFuture<V> implements CompletionHandler<V, String> {
        volatile String thread;

        @Override
        public void completed(V result, String attachment) {
            thread = Thread.currentThread().getName() + attachment;
            complete(result);
        }

        @Override
        public void failed(Throwable cause, String attachment) {
            completeExceptionally(cause);
        }
    }

    private void connect() throws Exception {
        listener = own(AsynchronousServerSocketChannel.open(group)).bind(anyPort);
        Future<AsynchronousSocketChannel> accepted = listener.accept();
        client = own(AsynchronousSocketChannel.open(group));
        client.connect(listener.getLocalAddress()).get();
        server = own(accepted.get());
    }

    private static Throwable failureOf(Future<?> future) {
        return catchThrowable(future::get).getCause();
    }

    @Test
    void handlersRunOnTheGroupsThreadsUntilItIsShutDown() throws Exception {
        group = AsynchronousChannelGroup.withFixedThreadPool(2, task -> new Thread(task, "pool"));
        connect();
        Outcome<Integer> read = new Outcome<>();
        server.read(buffer, "!", read);
        assertThatThrownBy(() -> server.read(buffer)).isInstanceOf(ReadPendingException.class);
        assertThat(client.write(bytes("hello")).get()).isEqualTo(5);
        assertThat(read.get()).isEqualTo(5);
        assertThat(read.thread).isEqualTo("pool!");
        assertThat(server.getRemoteAddress()).isEqualTo(client.getLocalAddress());

        group.shutdown();
        assertThatThrownBy(() -> AsynchronousSocketChannel.open(group))
                .isInstanceOf(ShutdownChannelGroupException.class);
        assertThat(group.awaitTermination(10, TimeUnit.MILLISECONDS)).isFalse();
        group.shutdownNow();
        assertThat(group.awaitTermination(20, TimeUnit.SECONDS)).isTrue();
        assertThat(client.isOpen()).isFalse();
    }

    @Test
    void aReadThatTimedOutIsTheLast() throws Exception {
        connect();
        Outcome<Integer> read = new Outcome<>();
        server.read(buffer, 10, TimeUnit.MILLISECONDS, "", read);
        assertThat(failureOf(read)).isInstanceOf(InterruptedByTimeoutException.class);
        assertThatThrownBy(() -> server.read(buffer)).hasMessage("Reading not allowed due to timeout or cancellation");
    }

    @Test
    void aCloseFailsWhatIsUnderWayAndEndsThePeersInput() throws Exception {
        connect();
        Future<Integer> read = server.read(buffer);
        server.close();
        assertThat(failureOf(read)).isInstanceOf(AsynchronousCloseException.class);
        assertThat(failureOf(server.read(buffer))).isExactlyInstanceOf(ClosedChannelException.class);
        assertThat(client.read(buffer).get()).isEqualTo(-1);
        assertThat(listener.accept().cancel(true)).isTrue();
        assertThat(listener.isOpen()).isFalse();
    }

    @Test
    void aRefusedConnectClosesTheChannel() throws Exception {
        connect();
        SocketAddress address = listener.getLocalAddress();
        listener.close();
        AsynchronousSocketChannel channel = own(AsynchronousSocketChannel.open());
        assertThatThrownBy(() -> channel.read(buffer)).isInstanceOf(NotYetConnectedException.class);
        assertThat(failureOf(channel.connect(address)))
                .isInstanceOf(ConnectException.class)
                .hasMessage("Connection refused");
        assertThat(channel.isOpen()).isFalse();
    }

    @Test
    void aLargeMessageTakesManyWrites() throws Exception {
        connect();
        client.setOption(StandardSocketOptions.SO_SNDBUF, 8_192);
        ByteBuffer message = ByteBuffer.allocate(FLOOD);
        Background<Integer> writer = new Background<>(() -> {
            int writes = 0;
            for (; message.hasRemaining(); writes++) {
                client.write(message).get();
            }
            return writes;
        });
        ByteBuffer received = ByteBuffer.allocate(FLOOD);
        while (received.hasRemaining()) {
            server.read(received).get();
        }
        assertThat(writer.result()).isGreaterThan(1);
    }
}
