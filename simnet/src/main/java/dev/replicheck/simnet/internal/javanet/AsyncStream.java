package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.javanet.AsyncOperations.Done;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.ReadPendingException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritePendingException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An {@link AsynchronousSocketChannel} on a non-blocking channel. */
final class AsyncStream extends AsynchronousSocketChannel {
    private final SocketChannel channel;
    private final AsyncOperations operations;
    private final AsyncOperations.Slot connecting;
    private final AsyncOperations.Slot reading;
    private final AsyncOperations.Slot writing;

    AsyncStream(AsyncGroup group, SocketChannel channel) throws IOException {
        super(group.provider());
        this.channel = channel;

        operations = new AsyncOperations(group, channel);
        connecting = operations.slot(
                SelectionKey.OP_CONNECT, "Connecting not allowed due to cancellation", ConnectionPendingException::new);
        reading = operations.slot(
                SelectionKey.OP_READ, "Reading not allowed due to timeout or cancellation", ReadPendingException::new);
        writing = operations.slot(
                SelectionKey.OP_WRITE,
                "Writing not allowed due to timeout or cancellation",
                WritePendingException::new);
    }

    @Override
    public Future<Void> connect(SocketAddress remote) {
        return connecting.start(() -> tryToConnect(remote));
    }

    @Override
    public <A> void connect(SocketAddress remote, A attachment, CompletionHandler<Void, ? super A> handler) {
        connecting.start(() -> tryToConnect(remote), 0, TimeUnit.SECONDS, attachment, handler);
    }

    private @Nullable Done<Void> tryToConnect(SocketAddress remote) throws IOException {
        try {
            return (channel.isConnectionPending() ? channel.finishConnect() : channel.connect(remote))
                    ? new Done<>(null)
                    : null;
        } catch (IOException e) {
            connecting.fail(e);
            close();
            return null;
        }
    }

    @Override
    public Future<Integer> read(ByteBuffer target) {
        return reading.start(() -> moved(channel.read(target), target));
    }

    @Override
    public <A> void read(
            ByteBuffer target,
            long timeout,
            TimeUnit unit,
            A attachment,
            CompletionHandler<Integer, ? super A> handler) {
        reading.start(() -> moved(channel.read(target), target), timeout, unit, attachment, handler);
    }

    @Override
    public <A> void read(
            ByteBuffer[] targets,
            int offset,
            int length,
            long timeout,
            TimeUnit unit,
            A attachment,
            CompletionHandler<Long, ? super A> handler) {
        ByteBuffer[] used = part(targets, offset, length);
        reading.start(() -> moved(channel.read(used), used), timeout, unit, attachment, handler);
    }

    @Override
    public Future<Integer> write(ByteBuffer source) {
        return writing.start(() -> moved(writable().write(source), source));
    }

    @Override
    public <A> void write(
            ByteBuffer source,
            long timeout,
            TimeUnit unit,
            A attachment,
            CompletionHandler<Integer, ? super A> handler) {
        writing.start(() -> moved(writable().write(source), source), timeout, unit, attachment, handler);
    }

    @Override
    public <A> void write(
            ByteBuffer[] sources,
            int offset,
            int length,
            long timeout,
            TimeUnit unit,
            A attachment,
            CompletionHandler<Long, ? super A> handler) {
        ByteBuffer[] used = part(sources, offset, length);
        writing.start(() -> moved(writable().write(used), used), timeout, unit, attachment, handler);
    }

    private SocketChannel writable() throws ClosedChannelException {
        if (channel.socket().isOutputShutdown()) {
            throw new ClosedChannelException();
        }
        return channel;
    }

    /** An operation that moved nothing is done only if there was nothing to move. */
    private static <N extends Number> @Nullable Done<N> moved(N count, ByteBuffer... buffers) {
        return count.longValue() != 0 || Arrays.stream(buffers).noneMatch(ByteBuffer::hasRemaining)
                ? new Done<>(count)
                : null;
    }

    private static ByteBuffer[] part(ByteBuffer[] buffers, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffers.length);
        return Arrays.copyOfRange(buffers, offset, offset + length);
    }

    @Override
    public AsynchronousSocketChannel bind(@Nullable SocketAddress local) throws IOException {
        channel.bind(local);
        return this;
    }

    @Override
    public AsynchronousSocketChannel shutdownInput() throws IOException {
        channel.shutdownInput();
        return this;
    }

    @Override
    public AsynchronousSocketChannel shutdownOutput() throws IOException {
        channel.shutdownOutput();
        return this;
    }

    @Override
    public @Nullable SocketAddress getLocalAddress() throws IOException {
        return channel.getLocalAddress();
    }

    @Override
    public @Nullable SocketAddress getRemoteAddress() throws IOException {
        return channel.isConnectionPending() ? null : channel.getRemoteAddress();
    }

    @Override
    public <T> AsynchronousSocketChannel setOption(SocketOption<T> option, T value) throws IOException {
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
