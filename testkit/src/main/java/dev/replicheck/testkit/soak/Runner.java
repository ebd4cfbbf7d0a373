package dev.replicheck.testkit.soak;

import dev.replicheck.testkit.internal.junit.SessionSetUp;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/** Launches a soak's tests, one after another. Each spreads its runs over the soak's threads, as in a build. */
final class Runner implements SearchListener, TestExecutionListener {
    /** JUnit remembers every invocation of a launch, so a long search is launched afresh after this many seeds. */
    static final int SEEDS_PER_LAUNCH = 20_000;

    private final Options options;
    private final Tally tally;
    private final int seedsPerLaunch;
    private final BooleanSupplier stopped;
    private final Settings settings;
    private final Path scratch;
    private final Consumer<String> notes;
    private final List<Throwable> explained = new CopyOnWriteArrayList<>();
    private String current = "";
    private long seedsInLaunch;

    /** The tests write their files to {@code scratch}. */
    Runner(
            Options options,
            Tally tally,
            int seedsPerLaunch,
            BooleanSupplier stopped,
            Path scratch,
            Consumer<String> notes) {
        this.options = options;
        this.settings = options.settings();
        this.tally = tally;
        this.seedsPerLaunch = seedsPerLaunch;
        this.stopped = stopped;
        this.scratch = scratch;
        this.notes = notes;
    }

    void run(List<SimTests.Test> tests) {
        for (int i = 0; i < tests.size() && !wantsToStop(); i++) {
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
        for (long from = settings.find(Settings.SKIP).orElse(0); from < length && !wantsToStop(); from += stride) {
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
        return stopped.getAsBoolean();
    }

    @Override
    public void say(String line) {
        // The soak has a progress line of its own.
    }

    @Override
    public void note(String line) {
        notes.accept(line);
    }

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            result.getThrowable()
                    .filter(thrown -> !explained.contains(thrown))
                    .ifPresent(thrown -> tally.broke(current, thrown));
        }
    }
}
