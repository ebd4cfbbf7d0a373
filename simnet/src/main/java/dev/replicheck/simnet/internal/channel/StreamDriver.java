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
import io.netty.channel.FileRegion;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.channel.socket.SocketChannelConfig;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Drives a stream's socket. */
@SuppressWarnings("deprecation") // Netty's own transports size their reads by a deprecated handle.
final class StreamDriver implements Driver {
    final StreamSocket socket;

    private final NettyProcess process;
    private final Channel channel;
    private final Reads reads;
    private final String peerName;
    private @Nullable ChannelPromise connecting;
    private @Nullable Cancellable connectTimeout;
    private long announcedBytes;
    private boolean earlyWritesQueued;
    private boolean closed;
    private boolean reading;
    private boolean inputShut;
    private boolean inputEnded;
    private boolean writing;
    private boolean writeBlocked;
    private long gathered;

    StreamDriver(NettyProcess process, Channel channel, Reads reads, StreamSocket socket) {
        this.reads = reads;
        this.process = process;
        this.channel = channel;
        this.socket = socket;
        peerName = socket.remoteAddress().getHostString();
        socket.onChange(this);
    }

    @Override
    public boolean isConnecting() {
        return connecting != null;
    }

    @Override
    public InetSocketAddress localAddress() {
        return socket.localAddress();
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return socket.hasConnected() ? socket.remoteAddress() : null;
    }

    @Override
    public @Nullable Throwable error() {
        return socket.error();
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
                NettyProcess.closeBeneathHandlers(channel);
            }
        });
    }

    private void failConnect(IOException cause) {
        if (connecting != null) {
            connecting.tryFailure(cause);
        }
        NettyProcess.closeBeneathHandlers(channel);
    }

    private void stopConnecting() {
        connecting = null;
        if (connectTimeout != null) {
            connectTimeout.cancel();
        }
    }

    @Override
    public void run() {
        if (!channel.isRegistered()) {
            return;
        }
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
        if (wantsToRead() && socket.mayRead()) {
            read();
        }
    }

    @Override
    public void readSoon() {
        if (!reading && wantsToRead()) {
            socket.signalLater();
        }
    }

    private boolean wantsToRead() {
        boolean hasNews = socket.available() > 0 || inputShut || socket.isAtEnd() || socket.error() != null;
        return hasNews && reads.areWanted() && !closed && !inputEnded && connecting == null;
    }

    /** One round of reads, which goes on for as long as the channel's {@link RecvByteBufAllocator} says. */
    private void read() {
        if (inputShut && !allowsHalfClosure()) {
            reads.withdraw();
            return;
        }
        reading = true;
        RecvByteBufAllocator.Handle handle = reads.beginRound();
        boolean gotBytes;
        do {
            gotBytes = readOnce(handle);
        } while (gotBytes && !closed && process.isAlive() && handle.continueReading());
        boolean ended = !gotBytes && (inputShut || socket.isAtEnd());
        IOException error = gotBytes || ended || socket.available() > 0 ? null : socket.error();
        if (ended) {
            reads.answered();
        }
        if (process.isAlive()) {
            handle.readComplete();
            channel.pipeline().fireChannelReadComplete();
            if (error != null) {
                channel.pipeline().fireExceptionCaught(error);
            }
            if (ended || error != null) {
                endInput();
            }
        }
        reads.endRound();
        reading = false;
        readSoon();
    }

    private boolean readOnce(RecvByteBufAllocator.Handle handle) {
        int length = Math.min(reads.reserve(handle), inputShut ? 0 : socket.available());
        handle.lastBytesRead(length == 0 && (inputShut || socket.isAtEnd()) ? -1 : length);
        if (length == 0) {
            reads.abandon();
            return false;
        }
        handle.incMessagesRead(1);
        reads.answered();
        channel.pipeline().fireChannelRead(reads.fill(socket.read(length), peerName));
        return true;
    }

    /** The end of the input is met twice, each time by a read of its own, with an event for each. */
    private void endInput() {
        if (inputShut || closed) {
            inputEnded = true;
            channel.pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete.INSTANCE);
        } else if (allowsHalfClosure()) {
            inputShut = true;
            channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        } else {
            NettyProcess.closeBeneathHandlers(channel);
        }
    }

    private boolean allowsHalfClosure() {
        return Boolean.TRUE.equals(channel.config().getOption(ChannelOption.ALLOW_HALF_CLOSURE));
    }

    void shutInput() {
        inputShut = true;
        readSoon();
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

    /**
     * Takes the flushed messages for which the socket has room. As in a gathering write, all of them leave before the
     * first listener is told. What listeners flush is taken in further rounds, and after some of those in a new event.
     */
    @Override
    public void write(ChannelOutboundBuffer messages) throws IOException {
        if (writing) {
            return;
        }
        writing = true;
        writeBlocked = false;
        try {
            int rounds = channel.config().getWriteSpinCount();
            while (!writeBlocked && !messages.isEmpty() && !closed) {
                if (rounds-- == 0) {
                    writeBlocked = true;
                    socket.signalLater();
                } else {
                    long written = gather(messages);
                    socket.flush();
                    messages.removeBytes(written);
                }
            }
        } finally {
            writing = false;
        }
    }

    private long gather(ChannelOutboundBuffer messages) throws IOException {
        gathered = 0;
        try {
            messages.forEachFlushedMessage(message -> copyToSocket((ByteBuf) message));
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError("Only the socket throws here", e);
        }
        return gathered;
    }

    private boolean copyToSocket(ByteBuf message) throws IOException {
        if (announcedBytes == 0) {
            announce(message);
        }
        int written = socket.write(message);
        announcedBytes -= written;
        gathered += written;
        writeBlocked = written < message.readableBytes();
        return !writeBlocked;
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

    /** NIO copies a heap buffer when it is written, so its owner may reuse the array, or write it again. */
    static ByteBuf taken(ByteBuf buffer) {
        if (!CountingAllocator.isCopiedOnWrite(buffer)) {
            return buffer;
        }
        ByteBuf copy = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(buffer));
        buffer.release();
        return copy;
    }

    /** Reads a part of a file whole when it is written, since the socket needs the bytes of a message to name it. */
    static ByteBuf taken(FileRegion region) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (WritableByteChannel sink = Channels.newChannel(bytes)) {
            while (region.transferred() < region.count()) {
                if (region.transferTo(sink, region.transferred()) <= 0) {
                    throw new EOFException(
                            "A FileRegion ended after " + region.transferred() + " of " + region.count() + " bytes");
                }
            }
        } finally {
            region.release();
        }
        return Unpooled.wrappedBuffer(bytes.toByteArray());
    }

    static ByteBuf bytesOf(Object message) {
        if (message instanceof ByteBuf bytes) {
            return bytes;
        }
        throw new UnsupportedOperationException(
                "unsupported message type: " + message.getClass().getSimpleName() + " (expected: ByteBuf, FileRegion)");
    }

    @Override
    public void close() {
        closed = true;
        ChannelPromise promise = connecting;
        stopConnecting();
        socket.close(channel.config() instanceof SocketChannelConfig config && config.getSoLinger() == 0);
        if (promise != null) {
            promise.tryFailure(new ClosedChannelException());
        }
    }
}
