package dev.replicheck.ci.bench;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Seeds of the standard cluster per second of wall time on two threads, over that on one. It needs two idle cores. */
@OutsideSimulation("It times simulations from outside")
final class TwoThreads implements Benchmark {
    private static final int ROUNDS = 9;
    private static final int RUNS_PER_THREAD = 40;

    @Override
    public String name() {
        return "two-threads";
    }

    @Override
    public double ratio() throws InterruptedException, ExecutionException {
        StandardRuns.warmUp();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try {
            double[] ratios = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                ratios[round] = rate(pool, 2) / rate(pool, 1);
            }
            return Race.median(ratios);
        } finally {
            pool.shutdownNow();
        }
    }

    private static double rate(ExecutorService pool, int threads) throws InterruptedException, ExecutionException {
        Callable<Long> share = () -> new StandardRuns().run(RUNS_PER_THREAD);
        long start = System.nanoTime();
        long runs = 0;
        for (Future<Long> done : pool.invokeAll(Collections.nCopies(threads, share))) {
            runs += done.get();
        }
        return runs * 1e9 / (System.nanoTime() - start);
    }
}
