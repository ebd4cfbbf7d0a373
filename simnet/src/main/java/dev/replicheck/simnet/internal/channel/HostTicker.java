package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import io.netty.util.concurrent.Ticker;
import java.util.concurrent.TimeUnit;

/** A host's clock as Netty reads it. */
public record HostTicker(Machine host) implements Ticker {
    /** Typed so that a caller can be loaded on Netty 4.1: see {@link NettyVersion}. */
    public static Ticker of(Machine host) {
        return new HostTicker(host);
    }

    @Override
    public long initialNanoTime() {
        return 0;
    }

    @Override
    public long nanoTime() {
        return host.nanoTime();
    }

    @Override
    public void sleep(long delay, TimeUnit unit) {
        host.scheduler().runUntil(host.worldTimeOf(Scheduler.plus(nanoTime(), unit.toNanos(delay))));
    }
}
