package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.Launches.Ended;
import dev.replicheck.testkit.Launches.Fixture;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits here are short only where the code under test never ends, so a slow machine changes no result. */
@OutsideSimulation("these are the mistakes under test")
class WatchdogTest {
    private static volatile boolean released;
    private static volatile CountDownLatch running;

    @TempDir
    Path output;

    @BeforeEach
    void trap() {
        released = false;
        running = new CountDownLatch(1);
    }

    /** Where a thread cannot be stopped, it would spin on through the other tests. */
    @AfterEach
    void release() {
        released = true;
    }

    private Throwable failureOf(String method, String settings) {
        return Launches.of(selectMethod(Endless.class, method, Simulation.class), output, settings)
                .onlyFailure()
                .thrown();
    }

    @Fixture
    static class Endless {
        @BeforeEach
        void setUp(Simulation sim) {
            sim.host("server");
        }

        private static void onServer(Simulation sim, Runnable code) {
            sim.host("server").schedule(ofMillis(20), code);
            sim.runFor(ofSeconds(1));
        }

        private static void spin() {
            while (!released) {
                Thread.onSpinWait();
            }
        }

        private static void tickForEver(Simulation sim) {
            sim.host("server").every(ofMillis(1), () -> running.countDown());
            while (!released) {
                sim.runFor(ofSeconds(1));
            }
        }

        @SimTest
        void spins(Simulation sim) {
            onServer(sim, Endless::spin);
        }

        @SimTest
        void blocks(Simulation sim) {
            onServer(sim, () -> {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
        }

        @SimTest
        void drawsFromATrap(Simulation sim) {
            Arbitrary<Integer> numbers = Arbitraries.integers()
                    .between(1, 1 << 30)
                    .map(number -> {
                        // Shrinking offers this value, which is hardly ever drawn.
                        if (number == 611) {
                            throw new IllegalStateException(catchThrowable(new CountDownLatch(1)::await));
                        }
                        return number;
                    });
            sim.explore()
                    .action("draw", numbers, number -> {
                        if (number > 1_000) {
                            throw new AssertionError("too large");
                        }
                    })
                    .runFor(ofSeconds(1));
        }

        @SimTest
        void ticks(Simulation sim) {
            tickForEver(sim);
        }

        @SimTest
        @Timeout(value = 200, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SAME_THREAD)
        void timesOut(Simulation sim) {
            tickForEver(sim);
        }

        @SimTest
        @Timeout(value = 200, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void timesOutElsewhere(Simulation sim) {
            onServer(sim, Endless::spin);
        }

        @SimTest(seeds = 2)
        @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void endsInTime(Simulation sim) {
            onServer(sim, () -> {});
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spins", "blocks"})
    void gameCodeThatNeverReturnsFailsWithTheSeedTheNodeAndTheStack(String method) {
        assertThat(failureOf(method, "stuckAfter=500ms"))
                .hasMessageStartingWith("The run is stuck: for 500ms of wall time")
                .hasMessageContainingAll("on server, at 0.020s", "WatchdogTest$Endless", "-Dreplicheck.seed=");
    }

    @Fixture
    static class EndlessSetUp {
        @BeforeEach
        void setUp(Simulation sim, TestInfo test) throws InterruptedException {
            Host server = sim.host("server");
            switch (test.getTestMethod().orElseThrow().getName()) {
                case "spins" -> Endless.spin();
                case "blocksOnAHost" -> server.start(host -> new CountDownLatch(1).await());
                default -> Thread.sleep(1_500);
            }
        }

        @SimTest
        void spins(Simulation sim) {}

        @SimTest
        void blocksOnAHost(Simulation sim) {}

        @SimTest(seed = "1")
        void waitsForAService(Simulation sim) {}
    }

    @Test
    void setUpMayWaitOutsideTheSimulationButNeitherSpinNorBlockAHost() {
        assertThat(Launches.of(selectClass(EndlessSetUp.class), output, "stuckAfter=500ms")
                        .with(FAILED))
                .hasSize(2)
                .allSatisfy(run -> assertThat(run.thrown()).hasMessageStartingWith("The run is stuck"))
                .noneMatch(run -> run.id().contains("waitsForAService"));
    }

    @Test
    void aGeneratorThatIsStuckWhileAFailureIsShrunkCostsOnlyItsSimplerValues() {
        assertThat(failureOf("drawsFromATrap", "stuckAfter=500ms"))
                .hasMessageStartingWith("too large")
                .hasMessageContainingAll("may not be the simplest", "is stuck", "-Dreplicheck.replay=");
    }

    /** Spins on the thread that started it, as a jqwik property would, and cannot be stopped on any JDK. */
    static final class Unstoppable {
        public static void main(String[] arguments) {
            Settings settings = Settings.of(Searches.properties("stuckAfter=200ms"));
            new Trial(RunSpec.generating(Plan.of(1)), settings).run(sim -> {
                while (!released) {
                    var unused = catchThrowable(Endless::spin);
                }
            });
        }
    }

    @Test
    void aBuildWhoseOwnThreadCannotBeStoppedEndsRed() throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path log = output.resolve("log");
        Process build = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Unstoppable.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(build.waitFor(5, TimeUnit.MINUTES)).isTrue();
            assertThat(build.exitValue()).isOne();
            assertThat(log).content().contains("Seed 0000000000000001", "The run is stuck", "the JVM exits");
        } finally {
            build.destroyForcibly();
        }
    }

    @Test
    void inJUnitsParallelModeToo() {
        assertThat(failureOf("spins", "stuckAfter=500ms junit.jupiter.execution.parallel.enabled=true"))
                .hasMessageStartingWith("The run is stuck");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timesOut", "timesOutElsewhere"})
    void aTimeoutEndsTheRunWithItsReplayCommand(String method) {
        assertThat(failureOf(method, "")).hasMessageContainingAll("timed out after 200", "-Dreplicheck.seed=");
    }

    @Test
    void aTimeoutsOwnThreadTakesOverTheSimulationThatWasSetUp() {
        assertThat(Launches.of(selectMethod(Endless.class, "endsInTime", Simulation.class), output, "").ended)
                .extracting(Ended::status)
                .containsOnly(SUCCESSFUL);
    }

    @Test
    void aRunThatMovesOutlastsTheLimitUntilItIsInterrupted() throws InterruptedException {
        List<Throwable> thrown = new ArrayList<>();
        Thread build = new Thread(() -> thrown.add(failureOf("ticks", "stuckAfter=500ms")));
        build.start();
        running.await();
        Thread.sleep(1_000);

        build.interrupt();
        build.join();

        assertThat(thrown.get(0))
                .hasMessageStartingWith("The run was interrupted")
                .hasMessageContaining("-Dreplicheck.seed=");
    }
}
