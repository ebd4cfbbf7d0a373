package dev.replicheck.testkit.soak;

import dev.replicheck.testkit.internal.junit.SessionSetUp;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.Shard;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/** One thread's share of a soak: its own shard of each test, one test after another. */
final class Runner implements Runnable, SearchListener, TestExecutionListener {
    /** JUnit remembers every invocation of a launch, so a long search is launched afresh after this many seeds. */
    static final int SEEDS_PER_LAUNCH = 20_000;

    /** What the threads of a soak have in common. */
    record Shared(
            Options options, List<SimTests.Test> tests, Tally tally, int seedsPerLaunch, BooleanSupplier stopped) {}

    private final Shared shared;
    private final Settings settings;
    private final Shard shard;
    private final Path scratch;
    private final List<Throwable> explained = new ArrayList<>();
    private String current = "";
    private long seedsInLaunch;

    Runner(Shared shared, Shard shard, Path scratch) {
        this.shared = shared;
        this.settings = shared.options().settings();
        this.shard = shard;
        this.scratch = scratch;
    }

    @Override
    public void run() {
        List<SimTests.Test> tests = shared.tests();
        for (int i = 0; i < tests.size() && !wantsToStop(); i++) {
            long now = shared.tally().elapsedNanos();
            int left = tests.size() - i;
            current = tests.get(i).name();
            try {
                soak(tests.get(i), settings.find(Settings.BUDGET).map(budget -> now + (budget - now) / left));
            } catch (RuntimeException e) {
                shared.tally().broke(current, e);
            }
        }
    }

    private void soak(SimTests.Test test, Optional<Long> deadline) {
        Map<String, String> parameters = new TreeMap<>(shared.options().properties());
        put(parameters, Settings.SHARD, shard);
        put(parameters, Settings.KEEP_GOING, true);
        put(parameters, Settings.OUTPUT, scratch);
        if (deadline.isEmpty() && !settings.has(Settings.SEEDS)) {
            launch(test, parameters);
            return;
        }
        long length = settings.find(Settings.SEEDS).orElse(Integer.MAX_VALUE);
        long stride = (long) shared.seedsPerLaunch() * shard.count();
        for (long from = settings.find(Settings.SKIP).orElse(0); from < length && !wantsToStop(); from += stride) {
            put(parameters, Settings.SKIP, from);
            put(parameters, Settings.SEEDS, Math.min(length, from + stride));
            long millisLeft = (deadline.orElse(Long.MAX_VALUE) - shared.tally().elapsedNanos()) / 1_000_000;
            deadline.ifPresent(unused -> put(parameters, Settings.BUDGET, Math.max(1, millisLeft) + "ms"));
            launch(test, parameters);
            if (seedsInLaunch < shared.seedsPerLaunch() || millisLeft <= 0) {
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
        parameters.put(Settings.PREFIX + key.name(), value.toString());
    }

    @Override
    public void seedRan(TestId test, long seed, @Nullable String failure) {
        seedsInLaunch++;
        shared.tally().seedRan(test.name(), seed, failure);
    }

    @Override
    public void found(TestId test, Finding finding) {
        explained.add(finding.error());
        // What a share of a budget did not reach says nothing about the test.
        if (!finding.identity().equals(Finding.COVERAGE)) {
            shared.tally().found(test.name(), finding);
        }
    }

    @Override
    public boolean wantsToStop() {
        return shared.stopped().getAsBoolean();
    }

    @Override
    public void say(String line) {
        // The soak has a progress line of its own.
    }

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            result.getThrowable()
                    .filter(thrown -> !explained.contains(thrown))
                    .ifPresent(thrown -> shared.tally().broke(current, thrown));
        }
    }
}
