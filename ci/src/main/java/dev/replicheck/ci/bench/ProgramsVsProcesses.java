package dev.replicheck.ci.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.ci.standard.Trials;
import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Seeds a second of a Netty echo as simulated programs, over runs a second of the same programs as real processes on
 * loopback. It fails if its ten thousand runs leave threads, classes or heap behind.
 */
@OutsideSimulation("It times simulations from outside, and starts real processes")
final class ProgramsVsProcesses implements Benchmark {
    private static final int ROUNDS = 9;
    private static final int RUNS_IN_A_ROUND = Integer.getInteger("bench.runs", 1_000);
    private static final long MOST_HEAP_GROWTH = 16 << 20;

    private record Footprint(int threads, int classes, long heap) {
        static Footprint now() {
            long heap = StandardRuns.liveHeap();
            return new Footprint(
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
                    heap);
        }
    }

    private long seed;

    @Override
    public String name() {
        return "programs";
    }

    @Override
    public double ratio() throws IOException, InterruptedException {
        simulatedRate();
        realRate();
        Footprint before = Footprint.now();
        double[] simulated = new double[ROUNDS];
        double[] real = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            simulated[round] = simulatedRate();
            real[round] = realRate();
        }
        Footprint after = Footprint.now();
        System.err.printf(
                Locale.ROOT,
                "  %,.0f against %.2f runs a second; after %,d runs %s, which was %s%n",
                Race.median(simulated),
                Race.median(real),
                seed,
                after,
                before);
        // The JDK keeps a thread or two for child processes, and makes some classes only when code has become hot.
        if (after.threads > before.threads + 2
                || after.classes > before.classes + 500
                || after.heap > before.heap + MOST_HEAP_GROWTH) {
            throw new IllegalStateException("Programs leak: " + before + " grew to " + after);
        }
        return Race.median(simulated) / Race.median(real);
    }

    private double simulatedRate() {
        long start = System.nanoTime();
        for (int run = 0; run < RUNS_IN_A_ROUND; run++) {
            Trials.pass(++seed, Settings.DEFAULTS, ProgramsVsProcesses::echo);
        }
        return RUNS_IN_A_ROUND * 1e9 / (System.nanoTime() - start);
    }

    private static void echo(Simulation sim) {
        sim.host("server").launch(EchoPrograms.Server.class, "server", "7");
        Program client = sim.host("client").launch(EchoPrograms.Client.class, "server", "7");
        client.awaitExit(Duration.ofMinutes(1));
        requireAllEchoed(client.output());
    }

    private static double realRate() throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process server = start(EchoPrograms.Server.class, "0");
        try {
            Process client =
                    start(EchoPrograms.Client.class, server.inputReader(UTF_8).readLine());
            requireAllEchoed(client.inputReader(UTF_8).readLine());
            client.waitFor();
        } finally {
            server.destroyForcibly().waitFor();
        }
        return 1e9 / (System.nanoTime() - start);
    }

    private static Process start(Class<?> main, String port) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), main.getName(), "127.0.0.1", port)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static void requireAllEchoed(@Nullable String output) {
        if (output == null || output.lines().noneMatch(String.valueOf(EchoPrograms.MESSAGES)::equals)) {
            throw new IllegalStateException("The client printed: " + output);
        }
    }
}
