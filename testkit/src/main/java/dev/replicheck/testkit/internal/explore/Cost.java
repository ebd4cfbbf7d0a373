package dev.replicheck.testkit.internal.explore;

import java.time.Duration;

/**
 * The downtime that one strike of a kind of fault causes, in nanoseconds, as the {@link DowntimeBudget} counts it.
 *
 * @param least what its shortest strike costs
 * @param recovery how long a system takes to work again after the fault has ended
 * @param crashesAnyHost whether it may crash a host that is {@link SlowReplacements slow to replace}
 */
public record Cost(long least, long recovery, boolean crashesAnyHost) {
    /** Work goes on beneath it, as it does during a handover or under a drifting clock. */
    public static final Cost NONE = new Cost(0, 0, false);

    /** A user's own fault, until its strikes have shown what it costs. */
    static final Cost UNKNOWN = new Cost(1, 0, false);

    /** Of a fault that lasts for {@code shortest} or more. */
    public static Cost outage(Duration shortest, Duration recovery) {
        return new Cost(shortest.plus(recovery).toNanos(), recovery.toNanos(), false);
    }

    /** As {@link #outage}, for a crash of any host. */
    public static Cost crash(Duration shortest, Duration recovery) {
        return new Cost(shortest.plus(recovery).toNanos(), recovery.toNanos(), true);
    }
}
