package dev.replicheck.testkit.soak;

import static dev.replicheck.testkit.internal.report.Words.count;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One soak on this machine: it starts the tests, shows progress, and ends early when asked to. */
@OutsideSimulation("it shows progress while the tests run")
final class Session {
    private static final int GRACE_SECONDS = 5;
    private static final int SECONDS_PER_LOG_LINE = 15;

    private final Options options;
    private final Tally tally;
    private final Path scratch;
    private final PrintStream out;
    private final int seedsPerLaunch;
    private final boolean onTerminal;
    private volatile boolean stopped;
    private volatile boolean crashed;

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17, and a wrong guess costs only looks.
    Session(Options options, ResultFolder folder, PrintStream out, int seedsPerLaunch) {
        this.options = options;
        this.tally = new Tally(options, folder);
        // Among the results, so that a failure that is being shrunk outlives a kill.
        this.scratch = folder.path().resolve("in-progress");
        this.out = out;
        this.seedsPerLaunch = seedsPerLaunch;
        this.onTerminal = out == System.out && System.getenv("CI") == null && System.console() != null;
    }

    /** Ends the soak after the runs that are under way. */
    void stop() {
        stopped = true;
    }

    Results run() throws IOException {
        RunLog.becomeProviderIfThereIsNone();
        Set<String> leftOut = new TreeSet<>();
        List<SimTests.Test> tests;
        try {
            tests = SimTests.find(options.operands(), leftOut::add);
        } finally {
            if (!leftOut.isEmpty()) {
                out.println("Left out, since their names are not those of tests (name one to run it): "
                        + String.join(", ", leftOut));
            }
        }
        tally.save(false);
        out.println("Soaking " + count(tests.size(), "test") + " on " + count(options.threads(), "thread") + ", series "
                + options.series());
        CountDownLatch running = new CountDownLatch(1);
        start(
                new Runner(
                        options, tally, seedsPerLaunch, () -> stopped, Files.createDirectories(scratch), out::println),
                tests,
                running);
        if (showProgressUntilDone(running)) {
            delete(scratch);
        }
        return tally.save(!stopped && !crashed);
    }

    private void start(Runner runner, List<SimTests.Test> tests, CountDownLatch running) {
        Thread thread = new Thread(
                () -> {
                    try {
                        runner.run(tests);
                    } catch (RuntimeException | Error e) {
                        crashed = true;
                        throw e;
                    } finally {
                        running.countDown();
                    }
                },
                "replicheck-soak");
        // A test that never returns must not keep an interrupted soak alive.
        thread.setDaemon(true);
        thread.start();
    }

    /** Says whether the tests ended. After a stop, they are given only a short while. */
    private boolean showProgressUntilDone(CountDownLatch running) {
        try {
            for (int second = 1; !running.await(1, TimeUnit.SECONDS); second++) {
                if (stopped) {
                    return running.await(GRACE_SECONDS, TimeUnit.SECONDS);
                }
                if (onTerminal) {
                    out.print("\r" + progress() + "   ");
                } else if (second % SECONDS_PER_LOG_LINE == 0) {
                    out.println(progress());
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            stop();
            return false;
        }
    }

    private String progress() {
        Results soFar = tally.results(false);
        String budget = options.settings()
                .text(Settings.BUDGET)
                .map(text -> " of " + text)
                .orElse("");
        return soFar.seconds() + "s" + budget + ": " + count(soFar.seeds(), "seed") + " ("
                + soFar.seeds() / Math.max(1, soFar.seconds()) + " a second), "
                + count(soFar.seedsByTest().size(), "test") + " begun, "
                + count(soFar.causes().size(), "cause") + " of failure";
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
