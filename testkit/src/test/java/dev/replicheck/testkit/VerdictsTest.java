package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import dev.replicheck.testkit.Launches.Ended;
import dev.replicheck.testkit.Launches.Fixture;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mock;
import org.mockito.Mockito;
import org.mockito.junit.jupiter.MockitoExtension;

/** Under JUnit, green means checked and red stays red. */
class VerdictsTest {
    @TempDir
    Path output;

    private Launches launch(Class<?> fixture, String settings) {
        return Launches.of(selectClass(fixture), output, settings);
    }

    private Launches launch(Class<?> fixture, String method, String settings) {
        return Launches.of(selectMethod(fixture, method, Simulation.class), output, settings);
    }

    @Fixture
    static class Assuming {
        @SimTest(seeds = 5)
        void theImpossible(Simulation sim) {
            assumeTrue(sim.choose("workers", 1, 3) > 3, "needs four workers");
        }

        @SimTest(seeds = 20)
        void thePossible(Simulation sim) {
            assumeTrue(sim.choose("workers", 1, 3) > 1);
        }

        @SimTest
        void anEnvironment(Simulation sim) {
            assumeTrue(false, "needs a database");
        }
    }

    @Test
    void aTestWhoseSeedsWereAllSkippedFails() {
        assertThat(launch(Assuming.class, "theImpossible", "").onlyFailure().thrown())
                .hasMessageContainingAll("skipped every seed (5)", "needs four workers", "-Dreplicheck.seed=");
        assertThat(launch(Assuming.class, "theImpossible", "seed=1").with(FAILED))
                .isEmpty();
        assertThat(launch(Assuming.class, "thePossible", "").ended)
                .extracting(Ended::status)
                .containsOnly(SUCCESSFUL, ABORTED);
    }

    @Fixture
    static class AssumingAfterSetUp {
        @BeforeEach
        void setUp(Simulation sim) {
            sim.runFor(ofSeconds(1));
        }

        @SimTest(seeds = 3)
        void anEnvironment() {
            assumeTrue(false, "needs a database");
        }
    }

    @Test
    void anAssumptionAboutTheEnvironmentOnlySkips() {
        assertThat(launch(Assuming.class, "anEnvironment", "").ended)
                .extracting(Ended::status)
                .containsExactly(ABORTED);
        assertThat(launch(AssumingAfterSetUp.class, "").ended)
                .extracting(Ended::status)
                .containsOnly(ABORTED);
    }

    @Fixture
    static class Red {
        static int runs;

        @SimTest(seeds = 3)
        void notDeterministic(Simulation sim) {
            sim.host("a").schedule(ofMillis(++runs), () -> {});
            sim.runFor(ofSeconds(1));
        }

        @SimTest(seeds = 3)
        void failsOnlyOnce(Simulation sim) {
            assertThat(runs++).as("runs so far").isPositive();
        }

        @SimTest(seeds = 3)
        void missesASometimes(Simulation sim) {
            sim.sometimes("pigs fly", false);
        }

        @SimTest(seeds = 20)
        void twoBugs(Simulation sim) {
            int die = sim.random("die").nextInt(4);
            sim.always("not zero", () -> die != 0);
            sim.always("not one", () -> die != 1);
        }
    }

    @ParameterizedTest
    @CsvSource({"notDeterministic, 1", "failsOnlyOnce, 1", "missesASometimes, 1", "twoBugs, 2"})
    void aRerunOfTheFailedInvocationStaysRed(String method, int findings) {
        Red.runs = 0;
        List<Ended> failures = launch(Red.class, method, "keepGoing=true").with(FAILED);

        assertThat(failures).hasSize(findings);
        for (Ended failure : failures) {
            Launches again = Launches.of(selectUniqueId(failure.id()), output, "keepGoing=true");
            assertThat(again.ended).containsExactly(failure);

            // Other settings stand for another JVM, which remembers nothing.
            Red.runs = 0;
            Launches elsewhere = Launches.of(selectUniqueId(failure.id()), output, "keepGoing=true coverage=off");
            assertThat(elsewhere.onlyFailure().id()).isEqualTo(failure.id());
        }
    }

    @Test
    void aRerunOfAnInvocationOfAPassingTestPasses() {
        Ended passed =
                launch(Assuming.class, "thePossible", "").with(SUCCESSFUL).get(3);

        assertThat(Launches.of(selectUniqueId(passed.id()), output, "").ended)
                .singleElement()
                .matches(it -> it.status() != FAILED);
    }

    @Test
    void aFailureThatDoesNotRepeatKeepsItsMessageAndStack() {
        Red.runs = 0;

        Throwable thrown = launch(Red.class, "failsOnlyOnce", "").onlyFailure().thrown();

        assertThat(thrown).hasMessageContainingAll("not deterministic", "does not repeat", "runs so far");
        assertThat(thrown.getCause()).hasStackTraceContaining("failsOnlyOnce");
    }

    @Fixture
    static class BrokenConstant {
        static final class Rules {
            static final int LIMIT = Integer.parseInt("many");
        }

        @SimTest
        void one(Simulation sim) {
            sim.host("a").schedule(ofMillis(1), () -> assertThat(Rules.LIMIT).isPositive());
            sim.runFor(ofSeconds(1));
        }
    }

    @Test
    void aStaticInitialiserThatThrowsIsReportedAsThatException() {
        assertThat(launch(BrokenConstant.class, "").onlyFailure().thrown())
                .hasMessageStartingWith("A class could not be initialised. NumberFormatException")
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Fixture
    @ExtendWith({MockitoExtension.class, SoftAssertionsExtension.class})
    static class Extended {
        @Mock
        IntSupplier price;

        int spent;

        @SuppressWarnings("DirectInvocationOnMock") // the action stands for the code under test
        private void shop(Simulation sim) {
            Mockito.when(price.getAsInt()).thenReturn(5);
            sim.explore()
                    .action("look", () -> {})
                    .action("buy", () -> spent += price.getAsInt())
                    .when(() -> sim.choose("open", 0, 1) == 1)
                    .runFor(ofSeconds(2));
        }

        @SimTest(seeds = 20)
        void overspends(Simulation sim) {
            shop(sim);
            assertThat(spent).as("spent").isLessThan(10);
        }

        @SimTest(seeds = 20)
        void overspendsSoftly(Simulation sim, SoftAssertions softly) {
            shop(sim);
            softly.assertThat(spent).as("spent").isLessThan(10);
        }

        @SimTest(seeds = 20)
        void passes(Simulation sim) {
            shop(sim);
        }

        @SimTest(seeds = 3)
        void neverCallsItsStub(Simulation sim) {
            Mockito.when(price.getAsInt()).thenReturn(5);
        }
    }

    @Test
    void failuresAreShrunkBesideStrictStubsAndSoftAssertions() {
        List<Ended> failures = launch(Extended.class, "").with(FAILED);

        assertThat(failures)
                .filteredOn(it -> it.id().contains("overspends"))
                .hasSize(2)
                .allSatisfy(it -> {
                    assertThat(it.name()).endsWith("shrunk to 2 steps");
                    assertThat(it.thrown()).hasMessageContainingAll("[spent]", "plan.json");
                });
        assertThat(failures)
                .filteredOn(it -> !it.id().contains("overspends"))
                .singleElement()
                .satisfies(it -> assertThat(it.thrown()).hasMessageContainingAll("No seed used", "neverCallsItsStub"));
    }

    @Fixture
    static class CannotBeMadeTwice {
        static int made;

        CannotBeMadeTwice() {
            assertThat(made++).as("instances").isLessThan(5);
        }

        @SimTest
        void one(Simulation sim) {
            sim.explore().action("poke", () -> {}).runFor(ofSeconds(2));
            throw new IllegalStateException("the bug");
        }
    }

    @Test
    void aFailureOutlivesAnErrorOutsideTheRunsThatShrinkIt() {
        CannotBeMadeTwice.made = 3;

        assertThat(launch(CannotBeMadeTwice.class, "").with(FAILED))
                .last()
                .satisfies(it -> assertThat(it.thrown()).hasMessageContainingAll("the bug", "plan.json", ".seed="));
    }

    @Fixture
    @ParameterizedClass
    @ValueSource(ints = {2, 3, 1_000_000})
    static class Sets {
        @Parameter
        int limit;

        @SimTest(seeds = 5)
        void counts(Simulation sim) {
            int[] count = {0};
            sim.explore().action("count", () -> count[0]++).runFor(ofSeconds(2));
            assertThat(count[0]).isLessThan(limit);
        }
    }

    @Test
    void eachParameterSetKeepsAndReplaysItsOwnPlan() {
        List<Path> plans = plansOf(launch(Sets.class, ""));

        assertThat(plans)
                .allMatch(plan -> Files.exists(plan.resolveSibling("last-failure.json")))
                .extracting(plan -> PlanFile.read(plan).plan().steps().size())
                .containsExactly(2, 3);
        Launches replay = launch(Sets.class, "replay=" + plans.get(1));
        assertThat(replay.ended).containsExactly(replay.onlyFailure());
        assertThat(replay.onlyFailure().id()).contains("invocation:#2]/");
    }

    @Test
    void aPlanThatNamesNoSetRunsInAll() throws IOException {
        Path plan = plansOf(launch(Sets.class, "")).get(1);
        Files.writeString(plan, Files.readString(plan).replace("/set-2", ""));

        assertThat(launch(Sets.class, "replay=" + plan).ended)
                .extracting(Ended::status)
                .containsExactly(FAILED, FAILED, SUCCESSFUL);
    }

    abstract static class Contract {
        @Nested
        class Inner {
            @SimTest
            void fails(Simulation sim) {
                sim.always("never", () -> false);
            }

            @SimTest
            void fails(Simulation sim, TestInfo unused) {
                sim.always("never", () -> false);
            }
        }
    }

    @Fixture
    static class Left extends Contract {}

    @Fixture
    static class Right extends Contract {}

    @Test
    void overloadsAndInheritedNestedTestsKeepTheirOwnPlans() {
        List<Path> plans = new ArrayList<>(plansOf(launch(Left.class, "")));
        plans.addAll(plansOf(launch(Right.class, "")));

        assertThat(plans).hasSize(4).doesNotHaveDuplicates();
        assertThat(launch(Right.class, "replay=" + plans.get(3)).onlyFailure().thrown())
                .hasMessageContaining("-Dtest='VerdictsTest$Right#fails,VerdictsTest$Contract$Inner#fails'");
    }

    private static List<Path> plansOf(Launches launch) {
        return launch.results.stream()
                .flatMap(result -> result.findings().stream())
                .map(Finding::planFile)
                .toList();
    }
}
