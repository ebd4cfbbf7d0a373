package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.node.NodeLoop;
import java.time.Duration;
import java.util.ArrayDeque;

/**
 * The time for which a worker may act. It runs from when a renewal was sent, and ends long before the coordinator may
 * revoke it. While it has lapsed, game code waits.
 */
final class Lease {
    static final long LENGTH_NANOS = Duration.ofSeconds(5).toNanos();

    private final NodeLoop loop;
    private final Runnable onResumed;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private long until;
    private boolean surrendered;

    Lease(NodeLoop loop, Runnable onResumed) {
        this.loop = loop;
        this.onResumed = onResumed;
    }

    boolean isValid() {
        return remainingNanos() > 0;
    }

    // A real clock moves while game code runs. Lapsing between two of its writes would keep one and ignore the other.
    long remainingNanos() {
        return surrendered ? 0 : until - loop.eventTime();
    }

    void extendFrom(long sentAt) {
        boolean wasValid = isValid();
        until = Math.max(until, sentAt + LENGTH_NANOS);
        if (!wasValid && isValid()) {
            while (!waiting.isEmpty() && isValid()) {
                loop.guard("work that waited for the lease", waiting.remove());
            }
            onResumed.run();
        }
    }

    void whenValid(Runnable task) {
        if (isValid()) {
            task.run();
        } else {
            waiting.add(task);
        }
    }

    void revoke() {
        until = 0;
    }

    /** Ends the lease for good. */
    void surrender() {
        surrendered = true;
    }
}
