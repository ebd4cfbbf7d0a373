package dev.replicheck.simnet.internal.channel;

import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.Promise;
import java.util.concurrent.TimeUnit;

/** A promise whose waits advance virtual time. */
class SimPromise<V> extends DefaultPromise<V> {
    private final Boot boot;

    SimPromise(SimEventLoop loop) {
        super(loop);
        boot = loop.boot;
    }

    @Override
    public Promise<V> await() {
        boot.await(this);
        return this;
    }

    @Override
    public Promise<V> awaitUninterruptibly() {
        return await();
    }

    @Override
    public boolean await(long timeout, TimeUnit unit) {
        return boot.await(this, unit.toNanos(timeout));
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
