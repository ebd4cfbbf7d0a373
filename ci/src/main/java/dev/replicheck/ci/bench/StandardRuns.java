package dev.replicheck.ci.bench;

import dev.replicheck.ci.standard.StandardCluster;
import dev.replicheck.ci.standard.Trials;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** Runs the standard cluster on one new seed after another. A seed that fails ends the benchmark. */
final class StandardRuns {
    /** The JIT is still compiling after a thousand runs. */
    private static final int WARM_UP_RUNS = 2_500;

    private final boolean checked;
    private final int scale;
    private long seed;

    StandardRuns(boolean checked, int scale) {
        this.checked = checked;
        this.scale = scale;
    }

    StandardRuns() {
        this(true, 1);
    }

    /** Returns the number of runs, as a {@link Race.Workload} does. */
    long run(int count) {
        for (int i = 0; i < count; i++) {
            Trials.pass(++seed, Settings.DEFAULTS, sim -> {
                if (!checked) {
                    Run.of(sim).detachCheckers();
                }
                StandardCluster.run(sim, scale, StandardCluster.SPAN);
            });
        }
        return count;
    }

    static void warmUp() {
        new StandardRuns().run(WARM_UP_RUNS);
    }

    /** The bytes in use. The serial collector leaves some garbage in place in three full collections of four. */
    static long liveHeap() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            least = Math.min(least, heapAfterCollection());
        }
        return least;
    }

    private static long heapAfterCollection() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
