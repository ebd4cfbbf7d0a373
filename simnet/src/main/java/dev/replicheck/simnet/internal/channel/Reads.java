package dev.replicheck.simnet.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One channel's reads: whether it wants any, and the buffers that they fill.
 *
 * <p>Its interest is as the read bit of a selection key would be. It is set by {@code read()}, and stays set until a
 * round of reads ends with {@code autoRead} off and no further call.
 *
 * <p>Buffers are made as its two allocators say. Where neither could tell the difference, the array that came from the
 * socket becomes the buffer, which saves a large allocation and a copy for each read.
 */
@SuppressWarnings("deprecation") // Netty's own transports size their reads by this handle.
final class Reads {
    private final Channel channel;
    private final CountingAllocator own;
    private boolean requested;
    private boolean requestedByAutoRead;
    private boolean unanswered;
    private RecvByteBufAllocator.@Nullable Handle handle;
    private boolean onlyGuesses;
    private @Nullable ByteBuf allocated;

    Reads(Channel channel, CountingAllocator own) {
        this.channel = channel;
        this.own = own;
    }

    void request() {
        requested = true;
        unanswered = true;
        requestedByAutoRead = channel.config().isAutoRead();
    }

    /** Turning {@code autoRead} off withdraws the request that it made. */
    boolean areWanted() {
        return requested && (!requestedByAutoRead || channel.config().isAutoRead());
    }

    /** A message, or the end of the input, is about to be handed over. */
    void answered() {
        unanswered = false;
    }

    void withdraw() {
        requested = false;
        unanswered = false;
    }

    /** As in Netty, a channel keeps the handle of its first round. */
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

    /** As in NIO, a round's datagrams or connections are all taken before the first is handed over. */
    void handOver(List<?> messages, RecvByteBufAllocator.Handle round) {
        for (Object message : messages) {
            answered();
            channel.pipeline().fireChannelRead(message);
        }
        round.readComplete();
        channel.pipeline().fireChannelReadComplete();
    }

    void endRound() {
        if (!unanswered && !channel.config().isAutoRead()) {
            requested = false;
        }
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
