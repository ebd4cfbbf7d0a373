package dev.replicheck.testkit.internal.explore;

import java.time.Duration;

/**
 * The downtime that one strike of a kind of fault causes, in nanoseconds, as the {@link DowntimeBudget} counts it.
 *
 * @param least what its shortest strike costs
 * @param recovery how long a system takes to work again after the fault has ended
 * @param crashesAnyHost whether it may crash a host that is {@link SlowReplacements slow to replace}
 */
public record FaultCost(long least, long recovery, boolean crashesAnyHost) {
    /** Work goes on beneath it, as it does during a handover or under a drifting clock. */
    public static final FaultCost NONE = new FaultCost(0, 0, false);

    /** A user's own fault, until its strikes have shown what it costs. */
    static final FaultCost UNKNOWN = new FaultCost(1, 0, false);

    boolean isNone() {
        return least == 0 && !crashesAnyHost;
    }

    boolean isUnknown() {
        return least == UNKNOWN.least;
    }

    /** Of a fault that lasts for {@code shortest} or more. */
    public static FaultCost outage(Duration shortest, Duration recovery) {
        return new FaultCost(shortest.plus(recovery).toNanos(), recovery.toNanos(), false);
    }

    /** As {@link #outage}, for a crash of any host. */
    public static FaultCost crash(Duration shortest, Duration recovery) {
        return new FaultCost(shortest.plus(recovery).toNanos(), recovery.toNanos(), true);
    }
}
