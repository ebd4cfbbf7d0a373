package dev.replicheck.ci.zoo;

import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SeedSeries;
import dev.replicheck.testkit.internal.search.Stopwatch;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How long one series took to show a bug. Time is the thread's CPU time, so that other processes matter little.
 *
 * @param failed the plan of the run that showed it. Null if it stopped at its cap, which makes the seeds and the time lower bounds
 */
public record Hunt(@Nullable Plan failed, int seeds, double seconds) {
    /** Where a hunt gives up. */
    public static final int CAP = 1_000;

    /** Runs seeds as a test would, but only until one fails, and without investigating it. */
    public static Hunt of(ZooBug bug, boolean fixed, Settings.Strategy strategy, int series, int cap) {
        return of(bug, fixed, strategy, series, cap, Double.POSITIVE_INFINITY);
    }

    /** As {@link #of(ZooBug, boolean, Settings.Strategy, int, int)}, giving up after some time too. */
    public static Hunt of(
            ZooBug bug, boolean fixed, Settings.Strategy strategy, int series, int cap, double mostSeconds) {
        Settings settings = settings(strategy, series, cap);
        long start = cpuNanos();
        SeedSeries runs = new SeedSeries(testOf(bug), settings, OptionalInt.empty(), new Stopwatch(), note -> {});
        Plan failed = null;
        while (failed == null && runs.taken() < cap && cpuNanos() - start < mostSeconds * 1e9) {
            Outcome outcome = new Trial(runs.propose(1).get(0).spec(), settings).run(sim -> bug.spec(sim, fixed));
            if (!runs.doubts(outcome)) {
                failed = outcome.failure() == null ? null : outcome.plan();
                runs.heard(outcome);
            }
        }
        return new Hunt(failed, (int) runs.taken(), (cpuNanos() - start) / 1e9);
    }

    public boolean caught() {
        return failed != null;
    }

    /** The full search of one series, with shrinking, and guided for a deep bug. Its files go under {@code output}. */
    public static Optional<Finding> investigate(ZooBug bug, boolean fixed, int series, int cap, Path output) {
        Settings settings = settings(Bugs.isDeep(bug) ? Settings.Strategy.GUIDED : Settings.Strategy.AIMED, series, cap)
                .with(Settings.KEEP_GOING, "true")
                .with(Settings.OUTPUT, output.toString());
        return Search.run(testOf(bug), settings, new UntilFound(), sim -> bug.spec(sim, fixed)).findings().stream()
                .findFirst();
    }

    private static Settings settings(Settings.Strategy strategy, int series, int cap) {
        return Settings.DEFAULTS
                .with(Settings.SEARCH, strategy.name())
                .with(Settings.SERIES, String.valueOf(series))
                .with(Settings.SEEDS, String.valueOf(cap));
    }

    private static TestId testOf(ZooBug bug) {
        return new TestId(bug.getClass(), "spec");
    }

    private static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** Keeping going ignores the last run's failure, which would spoil the count, so the stopping is done here. */
    private static final class UntilFound implements SearchListener {
        private boolean found;

        @Override
        public void found(TestId test, Finding finding) {
            found = true;
        }

        @Override
        public boolean wantsToStop() {
            return found;
        }

        @Override
        public void say(String line) {}
    }
}
