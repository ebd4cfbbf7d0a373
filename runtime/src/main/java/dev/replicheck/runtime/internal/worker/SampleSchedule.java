package dev.replicheck.runtime.internal.worker;

import java.time.Duration;

/** When an entity's unreliable values are also sent reliably: once they rest, and now and then while they do not. */
final class SampleSchedule {
    private static final long REST_NANOS = Duration.ofMillis(100).toNanos();
    private static final long MAX_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

    private boolean waiting;
    private long firstAt;
    private long lastAt;

    void sampled(long now) {
        firstAt = waiting ? firstAt : now;
        lastAt = now;
        waiting = true;
    }

    boolean isWaiting() {
        return waiting;
    }

    /** Returns whether the values are to be sent reliably now, and if so counts them as sent. */
    boolean takeDue(long now, boolean force) {
        boolean due = force || (waiting && (now - lastAt >= REST_NANOS || now - firstAt >= MAX_WAIT_NANOS));
        waiting &= !due;
        return due;
    }
}
