package dev.replicheck.ci.bench;

import dev.replicheck.ci.standard.StandardCluster;
import dev.replicheck.ci.standard.Trials;
import dev.replicheck.testkit.internal.run.Settings;
import java.time.Duration;
import java.util.Locale;

/** The heap that the standard cluster holds after 100 simulated seconds, over what it holds after 10. */
final class MemoryTenfold implements Benchmark {
    private static final int SEEDS = 5;

    @Override
    public String name() {
        return "memory-10x";
    }

    @Override
    public double ratio() {
        // Loads the classes and fills the libraries' caches, which are no part of a run.
        heldAfter(StandardCluster.SPAN);
        double standard = heldAfter(StandardCluster.SPAN);
        double longer = heldAfter(StandardCluster.SPAN.multipliedBy(10));
        System.err.printf(
                Locale.ROOT, "  %,.0f against %,.0f KiB, above an idle JVM%n", longer / 1024, standard / 1024);
        return longer / standard;
    }

    private static double heldAfter(Duration span) {
        double[] held = new double[SEEDS];
        for (int seed = 0; seed < SEEDS; seed++) {
            int index = seed;
            long idle = StandardRuns.liveHeap();
            Trials.pass(seed, Settings.DEFAULTS, sim -> {
                StandardCluster.run(sim, 1, span);
                held[index] = (double) (StandardRuns.liveHeap() - idle);
            });
        }
        return Race.median(held);
    }
}
