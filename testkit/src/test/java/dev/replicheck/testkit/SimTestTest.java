package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import dev.replicheck.testkit.Launches.Ended;
import dev.replicheck.testkit.Launches.Fixture;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mock;
import org.mockito.Mockito;
import org.mockito.junit.jupiter.MockitoExtension;

class SimTestTest {
    @TempDir
    Path output;

    private Launches launch(Class<?> fixture, String settings) {
        return Launches.of(selectClass(fixture), output, settings);
    }

    @Fixture
    static class Passing {
        @SimTest(seeds = 3)
        void one(Simulation sim) {
            sim.runFor(ofSeconds(1));
        }
    }

    @Test
    void eachSeedIsAnInvocationAndTheFirstRunsTwice() {
        Launches launch = launch(Passing.class, "");

        assertThat(launch.with(SUCCESSFUL)).hasSameSizeAs(launch.ended);
        List<String> names = launch.ended.stream().map(Ended::name).toList();
        assertThat(names)
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("seed [0-9a-f]{16}( again)?"));
        assertThat(names.get(1)).isEqualTo(names.get(0) + " again");
        assertThat(launch(Passing.class, "").ended).extracting(Ended::name).isEqualTo(names);
        assertThat(launch(Passing.class, "seeds=5").results.get(0).seeds()).isEqualTo(5);
    }

    @Fixture
    @ExtendWith(MockitoExtension.class)
    static class WithOtherExtensions {
        @Mock
        Supplier<String> greeting;

        @TempDir
        Path folder;

        Simulation fromSetUp;

        @BeforeEach
        void setUp(Simulation sim) throws IOException {
            fromSetUp = sim;
            Files.createFile(folder.resolve("new each time"));
            Mockito.when(greeting.get()).thenReturn("hello");
        }

        @Nested
        class Inner {
            @SimTest
            void fails(Simulation sim) {
                assertThat(sim).isSameAs(fromSetUp);
                Bag.explore(sim);
                assertThat(Optional.<String>empty().orElseGet(greeting)).isEqualTo("hello");
            }
        }
    }

    @Test
    void onlyTheLastShrunkRunFailsBesideMockitoTempDirAndNested() {
        Launches launch = launch(WithOtherExtensions.class, "");

        Ended failure = launch.onlyFailure();
        assertThat(launch.ended).last().isSameAs(failure);
        assertThat(failure.name()).matches("seed [0-9a-f]{16} shrunk to 2 steps");
        assertThat(failure.thrown())
                .hasMessageStartingWith("ore is conserved")
                .hasMessageContaining("-Dtest='SimTestTest$WithOtherExtensions$Inner#fails'");
        assertThat(launch.with(ABORTED))
                .isNotEmpty()
                .allMatch(it -> it.thrown().getMessage().contains("ore is conserved"));
        assertThat(launch.results)
                .singleElement()
                .satisfies(it -> assertThat(it.findings().get(0).plan().steps()).hasSize(2));
    }

    @Fixture
    static class Several {
        @SimTest
        void first(Simulation sim) {
            Bag.explore(sim);
        }

        @SimTest
        void second(Simulation sim) {
            Bag.explore(sim);
        }

        @SimTest
        void third(Simulation sim) {
            Bag.explore(sim);
        }
    }

    @Test
    void parallelModeChangesNoResult() {
        String parallel =
                " junit.jupiter.execution.parallel.enabled=true junit.jupiter.execution.parallel.mode.default=concurrent"
                        + " junit.jupiter.execution.parallel.config.strategy=fixed junit.jupiter.execution.parallel.config.fixed.parallelism=3";
        List<String> alone = launch(Several.class, "seed=a1 shrink=10").ended.stream()
                .map(Ended::name)
                .toList();

        assertThat(launch(Several.class, "seed=a1 shrink=10" + parallel).ended)
                .extracting(Ended::name)
                .containsExactlyInAnyOrderElementsOf(alone);
    }

    @Test
    void aReplayRunsOnceInItsOwnTestAndOthersSkip() {
        Path plan = launch(Several.class, "shrink=0")
                .results
                .get(0)
                .findings()
                .get(0)
                .planFile();

        Launches replay = launch(Several.class, "replay=" + plan);

        assertThat(replay.ended).containsExactly(replay.onlyFailure());
        assertThat(replay.skipped)
                .hasSize(2)
                .allMatch(reason -> reason.startsWith("replicheck.replay names a plan of"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.replicheck.testkit.SimTestTest$Passing#gone", "moved.Passing#one"})
    void aReplayWhoseTestWasRenamedFails(String owner) throws IOException {
        Path plan = Files.writeString(output.resolve("old.json"), new PlanFile(owner, "", Plan.of(1)).toJson());

        assertThat(launch(Passing.class, "replay=" + plan).onlyFailure().thrown())
                .hasMessageContaining("If the test was renamed");
    }

    @Test
    void selectingTheFailedInvocationAloneFailsAgain() {
        Ended failure = launch(WithOtherExtensions.class, "").onlyFailure();

        Launches again = Launches.of(selectUniqueId(failure.id()), output, "");

        assertThat(again.onlyFailure().thrown()).hasMessageStartingWith("ore is conserved");
    }

    @Fixture
    static class CheckedAfterwards {
        int pokes;
        boolean shutDown;

        @SimTest
        void pokes(Simulation sim) {
            Run.of(sim).ending().onShutdown(() -> shutDown = true);
            sim.explore().action("poke", () -> pokes++).runFor(ofSeconds(2));
        }

        @AfterEach
        void check() {
            assertThat(shutDown).isTrue();
            assertThat(pokes).isLessThan(3);
        }
    }

    @Test
    void aFailureInAfterEachIsShrunkAndComesAfterShutdown() {
        assertThat(launch(CheckedAfterwards.class, "").onlyFailure().name()).endsWith("shrunk to 3 steps");
    }

    @Fixture
    static class BrokenSetUp {
        @BeforeEach
        void setUp() {
            throw new IllegalStateException("no database");
        }

        @SimTest
        void never(Simulation sim) {}

        @AfterEach
        void tearDown() {
            throw new IllegalStateException("nothing to close");
        }
    }

    @Test
    void aBrokenSetUpFailsOnce() {
        assertThat(launch(BrokenSetUp.class, "").onlyFailure().thrown())
                .hasMessageStartingWith("IllegalStateException: no database");
    }

    @Fixture
    static class BrokenConstructor {
        BrokenConstructor() {
            throw new IllegalStateException("cannot be made");
        }

        @SimTest
        void never(Simulation sim) {}
    }

    @Test
    void aFailureOutsideTheRunEndsTheSearch() {
        assertThat(launch(BrokenConstructor.class, "").ended).singleElement().matches(it -> it.status() == FAILED);
    }

    @Fixture
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Shared {
        @SimTest
        void never(Simulation sim) {}
    }

    @Test
    void aPerClassInstanceIsRefusedByName() {
        assertThat(launch(Shared.class, "").onlyFailure().thrown())
                .hasMessageContaining("Shared has the lifecycle PER_CLASS");
    }

    @Test
    void aMisspeltSettingFailsBeforeAnySeed() {
        Launches launch = launch(Passing.class, "sedes=5");

        assertThat(launch.ended).containsExactly(launch.onlyFailure());
        assertThat(launch.onlyFailure().thrown()).hasMessageContaining("replicheck.sedes is not a setting");
    }

    @Fixture
    static class Pinned {
        @SimTest(seed = "beef")
        void one(Simulation sim) {}
    }

    @Test
    void theAnnotationsSeedYieldsToTheSetting() {
        assertThat(launch(Pinned.class, "").ended.get(0).name()).isEqualTo("seed 000000000000beef");
        assertThat(launch(Pinned.class, "seed=f00d").ended.get(0).name()).isEqualTo("seed 000000000000f00d");
    }

    @Test
    void aShardThatHoldsNoSeedIsSkipped() {
        assertThat(launch(Passing.class, "shard=7/8").ended)
                .extracting(Ended::status)
                .containsExactly(ABORTED);
    }

    @Fixture
    static class Partitioning {
        @SimTest
        void one(Simulation sim) {
            sim.partition(sim.host("a"), sim.host("b"));
        }
    }

    @Test
    void onLoopbackAScriptedLinkFaultSkipsWithTheReason() {
        assertThat(launch(Partitioning.class, "network=loopback").ended)
                .singleElement()
                .satisfies(it -> {
                    assertThat(it.status()).isEqualTo(ABORTED);
                    assertThat(it.thrown()).hasMessageContaining("needs the simulated network for a partition");
                });
    }

    @Fixture
    @Execution(ExecutionMode.CONCURRENT)
    static class Concurrent {
        static final CyclicBarrier BOTH_RUNNING = new CyclicBarrier(2);

        @SimTest(seeds = 3)
        void one(Simulation sim) throws Exception {
            BOTH_RUNNING.await(1, TimeUnit.MINUTES);
        }

        @SimTest(seeds = 3)
        void other(Simulation sim) throws Exception {
            BOTH_RUNNING.await(1, TimeUnit.MINUTES);
        }
    }

    @Test
    void theTestsOfAConcurrentClassRunSideBySide() {
        String parallel = "junit.jupiter.execution.parallel.";
        Launches launch = launch(
                Concurrent.class,
                parallel + "enabled=true " + parallel + "config.strategy=fixed " + parallel
                        + "config.fixed.parallelism=4");

        assertThat(launch.ended).extracting(Ended::status).containsOnly(SUCCESSFUL);
        assertThat(launch.results).extracting(it -> it.seeds()).containsExactly(3L, 3L);
    }

    @Test
    void skippingEverySeedIsRefused() {
        assertThat(launch(Passing.class, "skip=3").onlyFailure().thrown())
                .hasMessageContaining("For the next 3, set replicheck.seeds to 6.");
    }

    @Fixture
    static class CheckedTooLate {
        @SimTest
        void one(Simulation sim) {}

        @AfterEach
        void check(Simulation sim) {
            sim.eventually("all is well", () -> {});
        }
    }

    @Test
    void anEventualCheckThatCouldNeverRunIsRefused() {
        assertThat(launch(CheckedTooLate.class, "").onlyFailure().thrown())
                .hasMessageContaining("\"all is well\" would never be checked");
    }
}
