package dev.replicheck.ci.bench;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The first release's time over ours, for specs as a user writes them ({@code ci/src/usertests}). Each run is a new JVM
 * with default flags, timed from its start to its exit. The ratio is the geometric mean over the specs.
 */
@OutsideSimulation("It times other JVMs")
final class AgainstRelease implements Benchmark {
    private static final List<String> PASSING = List.of("Inventories", "Vaults", "Walkers", "Scores");
    private static final List<String> FAILING = List.of("Inventories", "Vaults", "Scores");
    private static final Pattern ACTIONS = Pattern.compile("([\\d,]+) actions");
    private static final Pattern SHRUNK = Pattern.compile("shrunk from \\d+ steps to (\\d+)");

    /** The builds draw differently from a seed, so their totals differ by chance. */
    private static final double LEAST_SHARE_OF_ACTIONS = 0.9;

    private record Timing(double seconds, long count) {}

    private final String name;
    private final boolean failing;
    private final int seeds;
    private final int rounds;

    private AgainstRelease(String name, boolean failing, int seeds, int rounds) {
        this.name = name;
        this.failing = failing;
        this.seeds = seeds;
        this.rounds = rounds;
    }

    static List<Benchmark> all() {
        return List.of(
                new AgainstRelease("first-test", false, 100, 3),
                new AgainstRelease("long-test", false, 2_000, 1),
                new AgainstRelease("first-report", true, 100, 3));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public double ratio() throws IOException, InterruptedException {
        List<String> specs = failing ? FAILING : PASSING;
        double product = 1;
        for (String spec : specs) {
            product *= ratio(spec);
        }
        return Math.pow(product, 1.0 / specs.size());
    }

    /** Each round has a series of its own, so that no lucky seed decides. */
    private double ratio(String spec) throws IOException, InterruptedException {
        double[] ratios = new double[rounds];
        long theirCount = 0;
        long ourCount = 0;
        for (int round = 0; round < rounds; round++) {
            Timing theirs = time("bench.release", spec, round);
            Timing ours = time("bench.ours", spec, round);
            System.err.printf(
                    Locale.ROOT,
                    "  %s: %.2f s against the release's %.2f s; %,d against %,d %s%n",
                    spec,
                    ours.seconds(),
                    theirs.seconds(),
                    ours.count(),
                    theirs.count(),
                    failing ? "steps in the report" : "actions");
            ratios[round] = theirs.seconds() / ours.seconds();
            theirCount += theirs.count();
            ourCount += ours.count();
        }
        if (!failing && ourCount < LEAST_SHARE_OF_ACTIONS * theirCount) {
            throw new IllegalStateException(spec + " ran fewer actions than on the release, so the work is not equal");
        }
        return Race.median(ratios);
    }

    private Timing time(String classPathProperty, String spec, int round) throws IOException, InterruptedException {
        // A new folder, so that no run finds the last failure of another.
        Path folder = Files.createTempDirectory(Path.of(System.getProperty("bench.folder")), spec);
        Path log = folder.resolve("output.txt");
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty(classPathProperty),
                        "-Dreplicheck.seeds=" + seeds,
                        "-Dreplicheck.series=round-" + round,
                        "mygame.Main",
                        spec,
                        failing ? "failing" : "passing")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        long start = System.nanoTime();
        int status = java.start().waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;

        String output = Files.readString(log);
        Matcher count = (failing ? SHRUNK : ACTIONS).matcher(output);
        if (status != (failing ? 1 : 0) || !count.find()) {
            throw new IllegalStateException(
                    spec + " did not end as it should on " + classPathProperty + ":\n" + output);
        }
        return new Timing(seconds, Long.parseLong(count.group(1).replace(",", "")));
    }
}
