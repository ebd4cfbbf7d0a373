package dev.replicheck.simnet.internal.javanet;

import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.channels.AcceptPendingException;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.ShutdownChannelGroupException;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An {@link AsynchronousServerSocketChannel} on a non-blocking channel. */
final class AsyncListener extends AsynchronousServerSocketChannel {
    private final AsyncGroup group;
    private final ServerSocketChannel channel;
    private final AsyncOperations operations;
    private final AsyncOperations.Slot accepting;

    AsyncListener(AsyncGroup group, ServerSocketChannel channel) throws IOException {
        super(group.provider());
        this.group = group;
        this.channel = channel;
        operations = new AsyncOperations(group, channel);
        accepting = operations.slot(
                SelectionKey.OP_ACCEPT, "Accept not allowed due cancellation", AcceptPendingException::new);
    }

    @Override
    public Future<AsynchronousSocketChannel> accept() {
        return accepting.start(this::tryToAccept);
    }

    @Override
    public <A> void accept(A attachment, CompletionHandler<AsynchronousSocketChannel, ? super A> handler) {
        accepting.start(this::tryToAccept, 0, TimeUnit.SECONDS, attachment, handler);
    }

    private AsyncOperations.@Nullable Done<AsynchronousSocketChannel> tryToAccept() throws IOException {
        SocketChannel accepted = channel.accept();
        try {
            return accepted == null ? null : new AsyncOperations.Done<>(new AsyncStream(group, accepted));
        } catch (ShutdownChannelGroupException e) {
            throw new IOException(e);
        }
    }

    @Override
    public AsynchronousServerSocketChannel bind(@Nullable SocketAddress local, int backlog) throws IOException {
        channel.bind(local, backlog);
        return this;
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        return channel.getLocalAddress();
    }

    @Override
    public <T> AsynchronousServerSocketChannel setOption(SocketOption<T> option, T value) throws IOException {
        channel.setOption(option, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return channel.getOption(option);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return channel.supportedOptions();
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        operations.close();
    }

    @Override
    public String toString() {
        return channel.toString();
    }
}
