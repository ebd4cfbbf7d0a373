package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;

/** A channel's {@code closeFuture()}, on which a {@code main} method often waits for ever. */
final class ClosePromise extends SimChannelPromise {
    private final Boot boot;

    ClosePromise(Channel channel, Boot boot) {
        super(channel, boot);
        this.boot = boot;
        setUncancellable();
    }

    @Override
    public ChannelPromise await() {
        if (!isDone() && boot.world.currentHost() != null && !boot.world.inEvent()) {
            throw new IllegalStateException("A start-up function cannot wait for closeFuture(), since the test goes on"
                    + " only when it returns. Return once the port is bound, and do any clean-up in"
                    + " closeFuture().addListener(...).");
        }
        return super.await();
    }
}
