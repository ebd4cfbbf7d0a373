package dev.replicheck.simnet.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelProgressivePromise;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultMessageSizeEstimator;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.IllegalReferenceCountException;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A short cut around Netty's outbound buffer, whose atomic updates are a large part of the cost of a message. Writes
 * wait here as long as that buffer would have nothing to say about them: it is empty, no water mark is crossed, and
 * the socket has room. Otherwise they spill into it, in order, and Netty's code takes over.
 */
final class DirectWrites implements Channel.Unsafe {
    /** What Netty adds to the size of each queued message. */
    private static final int ENTRY_OVERHEAD = 96;

    private final Channel channel;
    private final Channel.Unsafe netty;
    private final ArrayDeque<ByteBuf> messages = new ArrayDeque<>(4);
    private final ArrayDeque<ChannelPromise> promises = new ArrayDeque<>(4);
    private final ArrayDeque<ChannelPromise> succeeding = new ArrayDeque<>(4);
    private long bytes;
    private @Nullable StreamDriver driver;

    DirectWrites(Channel channel, Channel.Unsafe netty) {
        this.channel = channel;
        this.netty = netty;
    }

    void attach(StreamDriver connected) {
        driver = connected;
    }

    boolean isWritable() {
        ChannelOutboundBuffer queued = netty.outboundBuffer();
        return queued != null && queued.isWritable();
    }

    @Override
    public void write(Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf buffer && buffer.refCnt() == 0) {
            promise.tryFailure(new IllegalReferenceCountException(0));
        } else {
            enqueue(message instanceof ByteBuf buffer ? StreamDriver.taken(buffer) : message, promise);
        }
    }

    private void enqueue(Object message, ChannelPromise promise) {
        ChannelOutboundBuffer queued = netty.outboundBuffer();
        if (driver != null && queued != null && message instanceof ByteBuf buffer) {
            driver.written(buffer);
            if (queued.totalPendingWriteBytes() == 0 && !driver.isConnecting() && canWait(buffer, promise)) {
                messages.add(buffer);
                promises.add(promise);
                bytes += buffer.readableBytes();
                return;
            }
        }
        spill();
        netty.write(message, promise);
    }

    private boolean canWait(ByteBuf message, ChannelPromise promise) {
        ChannelConfig config = channel.config();
        long pending = bytes + message.readableBytes() + (messages.size() + 1L) * ENTRY_OVERHEAD;
        return pending <= config.getWriteBufferHighWaterMark()
                && config.getMessageSizeEstimator() == DefaultMessageSizeEstimator.DEFAULT
                && (promise.isVoid() || !(promise instanceof ChannelProgressivePromise));
    }

    @Override
    public void flush() {
        if (messages.isEmpty() || driver == null || !driver.socket.hasRoomFor(bytes) || !channel.isOpen()) {
            spill();
            netty.flush();
            return;
        }
        bytes = 0;
        for (ByteBuf message = messages.poll(); message != null; message = messages.poll()) {
            ChannelPromise promise = promises.remove();
            if (promise.isVoid()) {
                driver.writeWhole(message);
            } else if (!promise.isCancelled()) {
                driver.writeWhole(message);
                succeeding.add(promise);
            }
            message.release();
        }
        driver.socket.flush();
        // A listener may flush again. Sharing the queue keeps the promises in order.
        for (ChannelPromise promise = succeeding.poll(); promise != null; promise = succeeding.poll()) {
            promise.trySuccess();
        }
    }

    /** Hands the waiting writes to Netty. */
    void spill() {
        bytes = 0;
        for (ByteBuf message = messages.poll(); message != null; message = messages.poll()) {
            netty.write(message, promises.remove());
        }
    }

    @Override
    public ChannelOutboundBuffer outboundBuffer() {
        spill();
        return netty.outboundBuffer();
    }

    @Override
    public void close(ChannelPromise promise) {
        spill();
        netty.close(promise);
    }

    @Override
    public void closeForcibly() {
        netty.closeForcibly();
    }

    @Override
    public void disconnect(ChannelPromise promise) {
        netty.disconnect(promise);
    }

    @Override
    @SuppressWarnings("deprecation") // The interface asks for it.
    public RecvByteBufAllocator.Handle recvBufAllocHandle() {
        return netty.recvBufAllocHandle();
    }

    @Override
    public SocketAddress localAddress() {
        return netty.localAddress();
    }

    @Override
    public SocketAddress remoteAddress() {
        return netty.remoteAddress();
    }

    @Override
    public void register(EventLoop loop, ChannelPromise promise) {
        netty.register(loop, promise);
    }

    @Override
    public void bind(SocketAddress local, ChannelPromise promise) {
        netty.bind(local, promise);
    }

    @Override
    public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        netty.connect(remote, local, promise);
    }

    @Override
    public void deregister(ChannelPromise promise) {
        netty.deregister(promise);
    }

    @Override
    public void beginRead() {
        netty.beginRead();
    }

    @Override
    public ChannelPromise voidPromise() {
        return netty.voidPromise();
    }
}
