package dev.replicheck.simnet.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GenericFutureListener;
import java.util.concurrent.TimeUnit;

/** A channel's promise whose waits advance virtual time. */
class SimChannelPromise extends DefaultChannelPromise {
    final NettyProcess process;

    SimChannelPromise(Channel channel, NettyProcess process) {
        super(channel);
        this.process = process;
    }

    @Override
    public ChannelPromise addListener(GenericFutureListener<? extends Future<? super Void>> listener) {
        GroupFutures.adoptOwnerOf(listener, process);
        return super.addListener(listener);
    }

    @Override
    public ChannelPromise await() {
        process.await(this);
        return this;
    }

    @Override
    public ChannelPromise awaitUninterruptibly() {
        return await();
    }

    @Override
    public boolean await(long timeout, TimeUnit unit) {
        return process.await(this, unit.toNanos(timeout));
    }

    @Override
    public boolean await(long timeoutMillis) {
        return await(timeoutMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public boolean awaitUninterruptibly(long timeout, TimeUnit unit) {
        return await(timeout, unit);
    }

    @Override
    public boolean awaitUninterruptibly(long timeoutMillis) {
        return await(timeoutMillis);
    }
}
