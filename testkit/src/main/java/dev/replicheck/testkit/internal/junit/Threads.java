package dev.replicheck.testkit.internal.junit;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Decides on which threads one test runs. */
@OutsideSimulation("more threads pay only once a test has taken a while")
final class Threads {
    static final String JUNIT_PARALLEL = "junit.jupiter.execution.parallel.enabled";

    private static final String JUNIT_AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";
    private static final int MOST_BY_DEFAULT = 4;
    private static final long SHORT_TEST = 500 * Times.MILLISECOND;

    /** By then a seed has run twice, so the heap has grown to what a run needs. */
    private static final int RUNS_ALONE = 3;

    private final ExtensionContext context;
    private final Settings settings;
    private final IntSupplier runsBegun;
    private final long start = System.nanoTime();
    private @Nullable Integer byDefault;

    Threads(ExtensionContext context, Settings settings, IntSupplier runsBegun) {
        this.context = context;
        this.settings = settings;
        this.runsBegun = runsBegun;
    }

    /** In its parallel mode, JUnit would move an invocation from any other thread into its own pool. */
    boolean mustStayOnThisOne() {
        return isOn(JUNIT_PARALLEL)
                || (settings.find(Settings.THREADS).orElse(1) == 1
                        && SharedState.mayBeTiedToThread(context.getRequiredTestClass()));
    }

    /** What the setting says, or else as many as cannot change a result. */
    int wanted() {
        if (byDefault == null && !settings.has(Settings.THREADS) && isLongTest()) {
            Runtime jvm = Runtime.getRuntime();
            long fitInHeap = jvm.maxMemory() / jvm.totalMemory() / 2;
            int most = (int) Math.min(fitInHeap, Math.min(MOST_BY_DEFAULT, jvm.availableProcessors()));
            byDefault = most > 1 && areRunsIndependent() ? most : 1;
        }
        return settings.find(Settings.THREADS).orElse(byDefault == null ? 1 : byDefault);
    }

    private boolean isLongTest() {
        return runsBegun.getAsInt() >= RUNS_ALONE && System.nanoTime() - start >= SHORT_TEST;
    }

    private boolean areRunsIndependent() {
        for (ExtensionContext level = context;
                level.getTestClass().isPresent();
                level = level.getParent().orElseThrow()) {
            if (level.getTestMethod().isEmpty() && !SharedState.isAbsentFrom(level.getRequiredTestClass())) {
                return false;
            }
        }
        return !isOn(JUNIT_AUTODETECTION);
    }

    private boolean isOn(String parameter) {
        return context.getConfigurationParameter(parameter, Boolean::valueOf).orElse(false);
    }
}
