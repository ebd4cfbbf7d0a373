package dev.replicheck.ci.mutate;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.platform.commons.support.ReflectionSupport;
import org.pitest.testapi.AbstractTestUnit;
import org.pitest.testapi.Description;
import org.pitest.testapi.ResultCollector;
import org.pitest.util.ExitCode;

/**
 * One seed of a spec without assertions, run once with no shrinking and no report. PIT records only the name of the test
 * that killed a mutant, so a failure is named after what it was.
 *
 * <p>A run is bounded by its events and by its CPU time, and never by the wall clock: a busy machine kills no mutant.
 */
final class SeedUnit extends AbstractTestUnit {
    private static final int MOST_EVENTS = 100_000;
    private static final Duration MOST_CPU_TIME = Duration.ofSeconds(8);
    private static final String TIME_OUT = "time-out";

    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "cpu-limit");
        thread.setDaemon(true);
        return thread;
    });

    private final Method spec;
    private final int seed;

    SeedUnit(Method spec, int seed) {
        super(new Description(spec.getName() + "#" + seed, spec.getDeclaringClass()));
        this.spec = spec;
        this.seed = seed;
    }

    @Override
    public void execute(ResultCollector results) {
        results.notifyStart(getDescription());
        Future<?> limit = limitCpuTime();
        Outcome outcome = new Trial(
                        RunSpec.generating(Plan.of(seed)), Settings.of(Map.of("replicheck.stuckAfter", "off")))
                .run(this::runBounded);
        limit.cancel(false);
        if (outcome.failure() == null) {
            results.notifyEnd(getDescription());
        } else {
            String name = killerOf(outcome.failure().identity()) + "@"
                    + getDescription().getName();
            results.notifyEnd(
                    new Description(name), new AssertionError(outcome.failure().message()));
        }
    }

    private void runBounded(Simulation sim) {
        Run run = Run.of(sim);
        run.world().afterEachEvent(() -> {
            if (run.world().scheduler().eventCount() > MOST_EVENTS) {
                run.violate(TIME_OUT, "more than " + MOST_EVENTS + " events", null);
            }
        });
        ReflectionSupport.invokeMethod(spec, ReflectionSupport.newInstance(spec.getDeclaringClass()), sim);
    }

    /** An escaped exception is I12, but it is counted with those that end the spec itself. */
    private static String killerOf(String failure) {
        if (failure.matches("I\\d+ .*") && !failure.startsWith("I12 ")) {
            return "invariant " + failure.substring(0, failure.indexOf(' '));
        } else if (failure.equals(TIME_OUT) || failure.equals("the cluster starts")) {
            return TIME_OUT;
        }
        return failure.startsWith("protocol assertion") ? "assertion" : "exception";
    }

    /** A loop inside one event cannot be stopped, so the JVM ends in the way that PIT reads as a time-out. */
    private static Future<?> limitCpuTime() {
        long thread = Thread.currentThread().getId();
        long limit = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread) + MOST_CPU_TIME.toNanos();
        Runnable check = () -> {
            if (ManagementFactory.getThreadMXBean().getThreadCpuTime(thread) > limit) {
                Runtime.getRuntime().halt(ExitCode.TIMEOUT.getCode());
            }
        };
        return TIMER.scheduleWithFixedDelay(check, 1, 1, TimeUnit.SECONDS);
    }
}
