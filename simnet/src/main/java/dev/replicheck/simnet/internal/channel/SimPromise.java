package dev.replicheck.simnet.internal.channel;

import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.Promise;
import java.util.concurrent.TimeUnit;

/** A promise whose waits advance virtual time. */
class SimPromise<V> extends DefaultPromise<V> {
    private final NettyProcess process;

    SimPromise(SimEventLoop loop) {
        super(loop);
        process = loop.process;
    }

    @Override
    public Promise<V> await() {
        process.await(this);
        return this;
    }

    @Override
    public Promise<V> awaitUninterruptibly() {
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
