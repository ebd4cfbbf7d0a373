package dev.replicheck.ci.bench;

import dev.replicheck.ci.standard.StandardCluster;
import dev.replicheck.simnet.internal.OutsideSimulation;
import java.util.Locale;

/**
 * Simulated time over wall time for the standard cluster. Starting, settling and shutting down count as wall time, and
 * only the ten seconds of the workload count as simulated time.
 */
@OutsideSimulation("It times simulations from outside")
final class Compression implements Benchmark {
    private static final int ROUNDS = 15;
    private static final int RUNS = 20;

    @Override
    public String name() {
        return "compression";
    }

    @Override
    public double ratio() {
        StandardRuns.warmUp();
        StandardRuns runs = new StandardRuns();
        double[] byWall = new double[ROUNDS];
        double[] byCpu = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long wall = System.nanoTime();
            long cpu = Race.cpuNanos();
            double simulated = (double) runs.run(RUNS) * StandardCluster.SPAN.toNanos();
            byWall[round] = simulated / (System.nanoTime() - wall);
            byCpu[round] = simulated / (Race.cpuNanos() - cpu);
        }
        System.err.printf(Locale.ROOT, "  %,.0f by the thread's CPU time%n", Race.median(byCpu));
        return Race.median(byWall);
    }
}
