package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.internal.socket.StreamSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Moves bytes and events between a stream socket and a channel of either kind, as Netty's NIO transport would. */
final class StreamDriver implements Runnable {
    private static final int MAX_READ_BYTES = 65_536;

    final StreamSocket socket;

    private final NettyProcess process;
    private final Channel channel;
    private final String peerName;
    private @Nullable ChannelPromise connecting;
    private @Nullable Cancellable connectTimeout;
    private long announcedBytes;
    private boolean earlyWritesQueued;
    private boolean closed;
    private boolean readRequested;
    private boolean requestedByAutoRead;
    private boolean reading;
    private boolean inputShut;
    private boolean inputEnded;
    private boolean writing;
    private boolean writeBlocked;

    StreamDriver(NettyProcess process, Channel channel, StreamSocket socket) {
        this.process = process;
        this.channel = channel;
        this.socket = socket;
        peerName = socket.remoteAddress().getHostString();
        socket.onChange(this);
    }

    boolean isConnecting() {
        return connecting != null;
    }

    boolean isInputShut() {
        return inputShut;
    }

    void completeOnConnect(ChannelPromise promise) {
        connecting = promise;
        int millis = channel.config().getConnectTimeoutMillis();
        if (millis > 0) {
            Runnable timeOut = () -> failConnect(new ConnectTimeoutException(
                    "connection timed out after " + millis + " ms: " + socket.remoteAddress()));
            connectTimeout = process.host.schedule(TimeUnit.MILLISECONDS.toNanos(millis), 0, timeOut);
        }
        promise.addListener(future -> {
            if (future.isCancelled()) {
                closeChannel();
            }
        });
    }

    private void failConnect(IOException cause) {
        if (connecting != null) {
            connecting.tryFailure(cause);
        }
        closeChannel();
    }

    private void stopConnecting() {
        connecting = null;
        if (connectTimeout != null) {
            connectTimeout.cancel();
        }
    }

    /** The socket has changed. */
    @Override
    public void run() {
        ChannelPromise promise = connecting;
        if (promise != null) {
            if (socket.hasConnected()) {
                stopConnecting();
                earlyWritesQueued = true;
                promise.trySuccess();
                channel.pipeline().fireChannelActive();
            } else if (socket.error() != null) {
                failConnect(new ConnectException(socket.error().getMessage() + ": " + socket.remoteAddress()));
            }
        }
        if (writeBlocked && !closed) {
            resumeWriting();
        }
        if (wantsToRead() && hasNews() && socket.mayRead()) {
            read();
        }
    }

    void requestRead() {
        readRequested = true;
        requestedByAutoRead = channel.config().isAutoRead();
        if (!reading && hasNews()) {
            socket.signalLater();
        }
    }

    private boolean wantsToRead() {
        // Turning autoRead off withdraws the request that it made.
        return readRequested
                && !closed
                && (!requestedByAutoRead || channel.config().isAutoRead());
    }

    private boolean hasNews() {
        return !inputEnded && (socket.available() > 0 || inputShut || socket.isAtEnd() || socket.error() != null);
    }

    private void read() {
        readRequested = false;
        reading = true;
        do {
            int length = inputShut ? 0 : Math.min(socket.available(), MAX_READ_BYTES);
            if (length == 0) {
                endInput();
                reading = false;
                return;
            }
            channel.pipeline().fireChannelRead(process.allocator.received(socket.read(length), peerName));
        } while (!closed && socket.available() > 0 && channel.config().isAutoRead());
        if (process.isAlive()) {
            channel.pipeline().fireChannelReadComplete();
        }
        reading = false;
        if (wantsToRead() && hasNews()) {
            socket.signalLater();
        }
    }

    private void endInput() {
        inputEnded = true;
        channel.pipeline().fireChannelReadComplete();
        if (!inputShut && !socket.isAtEnd()) {
            channel.pipeline().fireExceptionCaught(socket.error());
        }
        if (inputShut) {
            channel.pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete.INSTANCE);
        } else if (!closed && Boolean.TRUE.equals(channel.config().getOption(ChannelOption.ALLOW_HALF_CLOSURE))) {
            inputShut = true;
            channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
            channel.pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete.INSTANCE);
        } else {
            closeChannel();
        }
    }

    void shutInput() {
        inputShut = true;
        socket.signalLater();
    }

    /**
     * Names a message to the socket when it is written, which may be long before it is flushed. One that was written
     * before the connection opened is named when it is flushed.
     */
    void written(ByteBuf message) {
        if (earlyWritesQueued) {
            ChannelOutboundBuffer queued = channel.unsafe().outboundBuffer();
            earlyWritesQueued = queued != null && queued.totalPendingWriteBytes() > 0;
        }
        if (connecting == null && !earlyWritesQueued) {
            announce(message);
        }
    }

    private void announce(ByteBuf message) {
        announcedBytes += message.readableBytes();
        socket.announce(message);
    }

    /** Takes the flushed messages for which the socket has room. */
    void write(ChannelOutboundBuffer messages) throws IOException {
        if (writing) {
            return;
        }
        writing = true;
        writeBlocked = false;
        try {
            while (!writeBlocked && messages.current() instanceof ByteBuf message) {
                if (announcedBytes == 0) {
                    announce(message);
                }
                int written = socket.write(message);
                announcedBytes -= written;
                writeBlocked = written < message.readableBytes();
                messages.progress(written);
                if (writeBlocked) {
                    message.skipBytes(written);
                } else {
                    messages.remove();
                }
            }
        } finally {
            writing = false;
            socket.flush();
        }
    }

    /** Takes a message for which the socket is known to have room. */
    void writeWhole(ByteBuf message) {
        announcedBytes -= message.readableBytes();
        socket.writeWhole(message);
    }

    private void resumeWriting() {
        ChannelOutboundBuffer messages = channel.unsafe().outboundBuffer();
        try {
            if (messages != null) {
                write(messages);
            }
        } catch (IOException e) {
            // Netty meets the same exception there, fails the writes with it and closes the channel.
            channel.unsafe().flush();
        }
    }

    /**
     * NIO copies a heap buffer when it is written, so its owner may reuse the array, or write it again. The host's own
     * buffers stand for direct ones, which it does not copy.
     */
    static ByteBuf taken(ByteBuf buffer) {
        if (buffer.alloc() instanceof CountingAllocator || buffer.isDirect()) {
            return buffer;
        }
        ByteBuf copy = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(buffer));
        buffer.release();
        return copy;
    }

    static ByteBuf bytesOf(Object message) {
        if (message instanceof ByteBuf bytes) {
            return bytes;
        }
        throw new UnsupportedOperationException(
                "unsupported message type: " + message.getClass().getSimpleName() + " (expected: ByteBuf)");
    }

    private void closeChannel() {
        channel.unsafe().close(channel.unsafe().voidPromise());
    }

    void close(boolean abort) {
        closed = true;
        ChannelPromise promise = connecting;
        stopConnecting();
        socket.close(abort);
        if (promise != null) {
            promise.tryFailure(new ClosedChannelException());
        }
    }
}
