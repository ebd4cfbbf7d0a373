package dev.replicheck.runtime;

import java.time.Duration;

/**
 * A behaviour's {@linkplain NetworkBehaviour#timers timers}. They run as a {@link Node}'s do, but only for as long as the
 * copy that started them is the authority.
 */
public interface Timers {
    /** Runs a task once, after a delay. */
    Subscription after(Duration delay, Runnable task);

    /** Runs a task again and again, with {@code period} before each run. */
    Subscription every(Duration period, Runnable task);
}
