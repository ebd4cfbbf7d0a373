package dev.replicheck.ci.bench;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;

/**
 * Compares two workloads on one thread. They take turns, so that both meet the same machine, and are timed by the
 * thread's CPU time (kernel time included), so that other processes matter little.
 */
final class Race {
    private static final long WARM_UP_NANOS = 8_000_000_000L;
    private static final int ROUNDS = 15;

    /** Does one round, of some 20 to 200 ms, and returns how many units of work that was. */
    @FunctionalInterface
    interface Workload {
        long run() throws Exception;
    }

    private Race() {}

    /** The median over the rounds of our rate divided by the baseline's. */
    static double speedRatio(String unit, Workload ours, Workload baseline) throws Exception {
        for (long start = cpuNanos(); cpuNanos() - start < WARM_UP_NANOS; ) {
            ours.run();
            baseline.run();
        }
        double[] ourRates = new double[ROUNDS];
        double[] baselineRates = new double[ROUNDS];
        double[] ratios = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ourRates[round] = rate(ours);
            baselineRates[round] = rate(baseline);
            ratios[round] = ourRates[round] / baselineRates[round];
        }
        System.err.printf(
                Locale.ROOT, "  %,.0f against %,.0f %s a second%n", median(ourRates), median(baselineRates), unit);
        return median(ratios);
    }

    private static double rate(Workload workload) throws Exception {
        long start = cpuNanos();
        long units = workload.run();
        return units * 1e9 / (cpuNanos() - start);
    }

    static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }
}
