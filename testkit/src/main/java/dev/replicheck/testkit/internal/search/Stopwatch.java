package dev.replicheck.testkit.internal.search;

import dev.replicheck.simnet.internal.OutsideSimulation;

/** Wall time, for budgets and progress. No run can see it. */
@OutsideSimulation("budgets are in wall time")
public final class Stopwatch {
    private final long start = System.nanoTime();

    public long nanos() {
        return System.nanoTime() - start;
    }
}
