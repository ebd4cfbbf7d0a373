package dev.replicheck.simnet.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Makes the buffers of a channel's reads as its two allocators say. Where neither could tell the difference, the
 * array that came from the socket becomes the buffer, which saves a large allocation and a copy for each read.
 */
@SuppressWarnings("deprecation") // Netty's own transports size their reads by this handle.
final class ReadBuffers {
    private final Channel channel;
    private final CountingAllocator own;
    private RecvByteBufAllocator.@Nullable Handle handle;
    private boolean onlyGuesses;
    private @Nullable ByteBuf allocated;

    ReadBuffers(Channel channel, CountingAllocator own) {
        this.channel = channel;
        this.own = own;
    }

    /** Begins a round of reads. As in Netty, a channel keeps the handle of its first. */
    RecvByteBufAllocator.Handle beginRound() {
        ChannelConfig config = channel.config();
        if (handle == null) {
            handle = channel.unsafe().recvBufAllocHandle();
            Class<?> kind = config.getRecvByteBufAllocator().getClass();
            onlyGuesses = kind == AdaptiveRecvByteBufAllocator.class || kind == FixedRecvByteBufAllocator.class;
        }
        handle.reset(config);
        return handle;
    }

    /** Begins a read, and says how many bytes it can take. {@link #fill} or {@link #abandon} must follow. */
    int reserve(RecvByteBufAllocator.Handle round) {
        allocated = onlyGuesses && channel.alloc() == own ? null : round.allocate(channel.alloc());
        int room = allocated == null ? round.guess() : allocated.writableBytes();
        round.attemptedBytesRead(room);
        return room;
    }

    ByteBuf fill(byte[] bytes, String from) {
        ByteBuf buffer = allocated;
        allocated = null;
        return buffer == null ? own.received(bytes, from) : buffer.writeBytes(bytes);
    }

    void abandon() {
        if (allocated != null) {
            allocated.release();
            allocated = null;
        }
    }
}
