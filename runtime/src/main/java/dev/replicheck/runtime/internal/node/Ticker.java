package dev.replicheck.runtime.internal.node;

import java.util.function.LongConsumer;

/** Counts cluster ticks on this node's clock, and runs those that were asked for. Idle ticks cost nothing. */
public final class Ticker {
    private final NodeLoop loop;
    private final long periodNanos;
    private final LongConsumer body;
    private final Alarm alarm;
    private long offset;
    private long due;
    private long last;
    private long observed;
    private boolean running;

    public Ticker(NodeLoop loop, long periodNanos, LongConsumer body) {
        this.loop = loop;
        this.periodNanos = periodNanos;
        this.body = body;
        alarm = new Alarm(loop, this::tick);
    }

    public long periodNanos() {
        return periodNanos;
    }

    /** Returns the tick that is running, or else the next one. */
    public long current() {
        if (running) {
            return last;
        }
        return alarm.isSet() ? due : next();
    }

    /** Makes sure that the next tick runs. */
    public void request() {
        if (!alarm.isSet()) {
            due = next();
            alarm.set((due - offset) * periodNanos - loop.now());
        }
    }

    /** Catches up with a tick that another node has finished. Never overtaking it keeps the count from running away. */
    public void observe(long tick) {
        if (tick <= observed) {
            return;
        }
        observed = tick;
        long behind = tick - current();
        if (behind > 0) {
            offset += behind;
            due += behind;
            last += behind;
        }
    }

    private long next() {
        return Math.max(last, offset + loop.now() / periodNanos) + 1;
    }

    private void tick() {
        last = due;
        running = true;
        try {
            body.accept(last);
        } finally {
            running = false;
        }
    }
}
