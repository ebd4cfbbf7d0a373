package dev.replicheck.simnet.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.DefaultMessageSizeEstimator;
import io.netty.channel.EventLoop;
import io.netty.channel.FileRegion;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.IllegalReferenceCountException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * A short cut around Netty's outbound buffer, whose atomic updates make {@code link-vs-embedded} an eighth slower. Writes
 * wait here as long as that buffer would have nothing to say about them: it is empty, no water mark is crossed, and
 * the socket has room. Otherwise they spill into it, in order, and Netty's code takes over.
 */
final class DirectWrites implements Channel.Unsafe {
    /** What Netty adds to the size of each queued message. */
    private static final int ENTRY_OVERHEAD = 96;

    private final Channel channel;
    private final Channel.Unsafe netty;
    private final Runnable writeFlushed;

    /** The writes that wait, each linked to the next. */
    private @Nullable Write first;

    private @Nullable Write last;
    private int waiting;
    private long bytes;
    private boolean tellingListeners;
    private boolean flushedByListener;
    private @Nullable StreamDriver driver;

    /** {@code writeFlushed} has Netty write what was flushed, and flushes no more. */
    DirectWrites(Channel channel, Channel.Unsafe netty, Runnable writeFlushed) {
        this.writeFlushed = writeFlushed;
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
        if (message instanceof ByteBuf buffer) {
            if (buffer.refCnt() == 0) {
                promise.tryFailure(new IllegalReferenceCountException(0));
            } else {
                enqueue(StreamDriver.taken(buffer), promise);
            }
        } else if (message instanceof FileRegion region) {
            try {
                enqueue(StreamDriver.taken(region), promise);
            } catch (IOException e) {
                promise.tryFailure(e);
            }
        } else {
            spill();
            netty.write(message, promise);
        }
    }

    private void enqueue(ByteBuf buffer, ChannelPromise promise) {
        ChannelOutboundBuffer queued = netty.outboundBuffer();
        if (driver != null && queued != null) {
            driver.written(buffer);
            if (queued.totalPendingWriteBytes() == 0 && !driver.isConnecting() && canWait(buffer, promise)) {
                Write write = new Write(buffer, promise);
                if (last == null) {
                    first = write;
                } else {
                    last.next = write;
                }
                last = write;
                waiting++;
                bytes += buffer.readableBytes();
                return;
            }
        }
        spill();
        netty.write(buffer, promise);
    }

    /** Only Netty's buffer tells a promise of progress. */
    private boolean canWait(ByteBuf message, ChannelPromise promise) {
        ChannelConfig config = channel.config();
        long pending = bytes + message.readableBytes() + (waiting + 1L) * ENTRY_OVERHEAD;
        return pending <= config.getWriteBufferHighWaterMark()
                && config.getMessageSizeEstimator() == DefaultMessageSizeEstimator.DEFAULT
                && (promise instanceof DefaultChannelPromise || promise.isVoid());
    }

    @Override
    public void flush() {
        if (tellingListeners) {
            // As in Netty, a listener's flush only marks its writes. They leave once all listeners have been told.
            ChannelOutboundBuffer queued = outboundBuffer();
            if (queued != null) {
                queued.addFlush();
                flushedByListener = true;
            }
            return;
        }
        if (waiting == 0 || driver == null || !driver.socket.hasRoomFor(bytes) || !channel.isOpen()) {
            spill();
            netty.flush();
            return;
        }
        Write flushed = first;
        first = null;
        last = null;
        waiting = 0;
        bytes = 0;
        for (Write write = flushed; write != null; write = write.next) {
            if (!write.promise.isCancelled()) {
                driver.writeWhole(write.message);
            }
            write.message.release();
        }
        driver.socket.flush();
        tellingListeners = true;
        for (Write write = flushed; write != null; write = write.next) {
            // Netty fails the rest of a flush when one listener closes the channel, although their bytes have left.
            if (channel.isOpen()) {
                write.promise.trySuccess();
            } else if (!write.promise.isVoid()) {
                write.promise.tryFailure(new ClosedChannelException());
            }
        }
        tellingListeners = false;
        if (flushedByListener) {
            flushedByListener = false;
            writeFlushed.run();
        }
    }

    /** Hands the waiting writes to Netty. */
    void spill() {
        bytes = 0;
        // One by one, since Netty may call a handler that writes again.
        for (Write write = first; write != null; write = first) {
            first = write.next;
            if (--waiting == 0) {
                last = null;
            }
            netty.write(write.message, write.promise);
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

    private static final class Write {
        final ByteBuf message;
        final ChannelPromise promise;

        @Nullable
        Write next;

        Write(ByteBuf message, ChannelPromise promise) {
            this.message = message;
            this.promise = promise;
        }
    }
}
