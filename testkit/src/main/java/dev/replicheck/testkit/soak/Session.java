package dev.replicheck.testkit.soak;

import static dev.replicheck.testkit.internal.report.Words.count;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.junit.SessionSetUp;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * One soak on this machine. It launches the tests one after another, and each spreads its runs over the soak's threads, as
 * in a build. Meanwhile it shows progress, and ends early when asked to.
 */
@OutsideSimulation("it shows progress while the tests run")
final class Session implements SearchListener, TestExecutionListener {
    /** JUnit remembers every invocation of a launch, so a long search is launched afresh after this many seeds. */
    static final int SEEDS_PER_LAUNCH = 20_000;

    private static final int PATIENCE_SECONDS = 10;
    private static final int GRACE_SECONDS = 5;
    private static final int SECONDS_PER_LOG_LINE = 15;

    private final Options options;
    private final Settings settings;
    private final Tally tally;
    private final Path scratch;
    private final PrintStream out;
    private final int seedsPerLaunch;
    private final boolean onTerminal;
    private volatile boolean stopped;
    private volatile boolean crashed;
    private final List<Throwable> explained = new CopyOnWriteArrayList<>();
    private String current = "";
    private long seedsInLaunch;

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17, and a wrong guess costs only looks.
    Session(Options options, ResultFolder folder, PrintStream out, int seedsPerLaunch) {
        this.options = options;
        this.settings = options.settings();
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

    /** Turns Ctrl-C or a CI job's termination into a {@link #stop}, and holds the JVM until the results are reported. */
    void stopWithTheJvm(CountDownLatch reported) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop();
            try {
                if (!reported.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                    System.err.println("The soak did not stop in time. What it had found is in its output folder.");
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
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
        Files.createDirectories(scratch);
        if (showProgressUntilDone(start(tests))) {
            delete(scratch);
        }
        return tally.save(!stopped && !crashed);
    }

    private CountDownLatch start(List<SimTests.Test> tests) {
        CountDownLatch running = new CountDownLatch(1);
        Thread thread = new Thread(
                () -> {
                    try {
                        soakAll(tests);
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
        return running;
    }

    /** Each test gets an equal share of the budget that is left. */
    private void soakAll(List<SimTests.Test> tests) {
        for (int i = 0; i < tests.size() && !stopped; i++) {
            long now = tally.elapsedNanos();
            int left = tests.size() - i;
            current = tests.get(i).name();
            try {
                soak(tests.get(i), settings.find(Settings.BUDGET).map(budget -> now + (budget - now) / left));
            } catch (RuntimeException e) {
                tally.broke(current, e);
            }
        }
    }

    private void soak(SimTests.Test test, Optional<Long> deadline) {
        Map<String, String> parameters = new TreeMap<>(settings.texts());
        put(parameters, Settings.THREADS, options.threads());
        put(parameters, Settings.KEEP_GOING, true);
        put(parameters, Settings.OUTPUT, scratch);
        put(parameters, Settings.CORPUS, options.corpus());
        if (deadline.isEmpty() && !settings.has(Settings.SEEDS)) {
            launch(test, parameters);
            return;
        }
        long length = settings.find(Settings.SEEDS).orElse(Integer.MAX_VALUE);
        long stride = (long) seedsPerLaunch * options.shard().count();
        for (long from = settings.find(Settings.SKIP).orElse(0); from < length && !stopped; from += stride) {
            put(parameters, Settings.SKIP, from);
            put(parameters, Settings.SEEDS, Math.min(length, from + stride));
            long millisLeft = (deadline.orElse(Long.MAX_VALUE) - tally.elapsedNanos()) / 1_000_000;
            deadline.ifPresent(unused -> put(parameters, Settings.BUDGET, Math.max(1, millisLeft) + "ms"));
            launch(test, parameters);
            if (seedsInLaunch < seedsPerLaunch || millisLeft <= 0) {
                return;
            }
        }
    }

    private void launch(SimTests.Test test, Map<String, String> parameters) {
        seedsInLaunch = 0;
        explained.clear();
        try (LauncherSession session = LauncherFactory.openSession()) {
            SessionSetUp.listen(session, this);
            session.getLauncher()
                    .execute(
                            SimTests.request()
                                    .selectors(DiscoverySelectors.selectUniqueId(test.uniqueId()))
                                    .configurationParameters(parameters)
                                    .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                                    .build(),
                            this);
        }
    }

    private static void put(Map<String, String> parameters, Settings.Key<?> key, Object value) {
        parameters.put(key.property(), value.toString());
    }

    @Override
    public void seedRan(TestId test, long seed, @Nullable String failure) {
        seedsInLaunch++;
        tally.seedRan(test.name(), seed, failure);
    }

    @Override
    public void found(TestId test, Finding finding) {
        explained.add(finding.error());
        // What a share of a budget did not reach says nothing about the test.
        if (!finding.identity().equals(Finding.COVERAGE)) {
            tally.found(test.name(), finding);
        }
    }

    @Override
    public boolean wantsToStop() {
        return stopped;
    }

    @Override
    public void say(String line) {
        // The soak has a progress line of its own.
    }

    @Override
    public void note(String line) {
        out.println(line);
    }

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            result.getThrowable()
                    .filter(thrown -> !explained.contains(thrown))
                    .ifPresent(thrown -> tally.broke(current, thrown));
        }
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
        String budget =
                settings.text(Settings.BUDGET).map(text -> " of " + text).orElse("");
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
