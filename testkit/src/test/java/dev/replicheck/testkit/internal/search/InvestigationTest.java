package dev.replicheck.testkit.internal.search;

import static dev.replicheck.testkit.internal.search.Investigation.State.CLOSED;
import static dev.replicheck.testkit.internal.search.Investigation.State.COMPARING;
import static dev.replicheck.testkit.internal.search.Investigation.State.CONFIRMING;
import static dev.replicheck.testkit.internal.search.Investigation.State.LENGTHENING;
import static dev.replicheck.testkit.internal.search.Investigation.State.RECORDING;
import static dev.replicheck.testkit.internal.search.Investigation.State.REPEATING;
import static dev.replicheck.testkit.internal.search.Investigation.State.REPLAYING;
import static dev.replicheck.testkit.internal.search.Investigation.State.SHRINKING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InvestigationTest {
    private final List<Investigation.State> states = new ArrayList<>();
    private Investigation.Context context;
    private Investigation investigation;
    private int runs;

    @BeforeEach
    void setUp(@TempDir Path output) {
        TestId test = new TestId(getClass(), "spec");
        Settings settings = Settings.DEFAULTS.with(Settings.OUTPUT, output.toString());
        context = new Investigation.Context(
                test, settings, SearchListener.CONSOLE, new TestFiles(test, settings), 1, Duration.ZERO);
    }

    private static int pokes(Simulation sim) {
        int[] count = {0};
        sim.explore().action("poke", () -> count[0]++).runFor(ofSeconds(5));
        return count[0];
    }

    private static void failsAtThree(Simulation sim) {
        assertThat(pokes(sim)).as("pokes").isLessThan(3);
    }

    private Outcome run(RunSpec spec, Trial.Body body) {
        runs++;
        return new Trial(spec, context.settings()).run(body);
    }

    private Finding investigate(Trial.Body body) {
        investigation = Investigation.ofSeed(context, run(RunSpec.generating(Plan.of(1)), body));
        return finish(body);
    }

    private Finding finish(Trial.Body body) {
        while (true) {
            if (states.isEmpty() || states.get(states.size() - 1) != investigation.state()) {
                states.add(investigation.state());
            }
            if (investigation.state() == CLOSED) {
                return investigation.finding();
            }
            investigation.heard(run(investigation.propose(1).get(0).spec(), body));
        }
    }

    private static int stepsIn(Path file) {
        return PlanFile.read(file).plan().steps().size();
    }

    @Test
    void aSeedIsReplayedShrunkAndConfirmed() {
        assertThat(investigate(InvestigationTest::failsAtThree).plan().steps()).hasSize(3);
        assertThat(states).containsExactly(REPLAYING, SHRINKING, LENGTHENING, CONFIRMING, CLOSED);
    }

    @Test
    void aSavedPlanIsOnlyRecorded() {
        Outcome failed = run(RunSpec.generating(Plan.of(1)), InvestigationTest::failsAtThree);
        investigation = Investigation.ofPlan(context, failed, "Saved plan", null);

        assertThat(finish(InvestigationTest::failsAtThree).plan()).isEqualTo(failed.plan());
        assertThat(states).containsExactly(RECORDING, CLOSED);
    }

    @Test
    void aFailureThatDoesNotRepeatIsCompared() {
        Finding finding = investigate(sim -> assertThat(runs).as("runs").isGreaterThan(1));

        assertThat(states).containsExactly(REPLAYING, REPEATING, COMPARING, CLOSED);
        assertThat(finding.identity()).isEqualTo(Finding.NONDETERMINISM);
    }

    @Test
    void theFirstPlanAndTheBestSoFarAreOnDiskBeforeEachRun() {
        List<Integer> best = new ArrayList<>();

        Finding finding = investigate(sim -> {
            if (runs > 1) {
                best.add(stepsIn(context.files().plan()));
                assertThat(stepsIn(context.files().firstPlan())).isEqualTo(best.get(0));
            }
            failsAtThree(sim);
        });

        assertThat(best)
                .startsWith(finding.firstLength())
                .endsWith(3)
                .anyMatch(steps -> 3 < steps && steps < finding.firstLength());
    }

    @Test
    void anEventualCheckIsShrunkWithAShortBoundAndConfirmedOnceWithTheFullOne() {
        List<Simulation> simulations = new ArrayList<>();

        Finding finding = investigate(sim -> {
            simulations.add(sim);
            int pokes = pokes(sim);
            sim.eventually("few pokes", () -> pokes < 3);
        });

        assertThat(finding.error()).hasMessageContaining("fails for 30s more");
        assertThat(simulations)
                .filteredOn(sim -> sim.now().toSeconds() > 10)
                .as("the seed, its steps, and the confirmation")
                .hasSize(3);
    }

    @Test
    void aPlanThatFailsOnlyUnderTheShortBoundIsNotReported() {
        Finding finding = investigate(sim -> {
            int pokes = pokes(sim);
            sim.eventually("recovers", () -> pokes < 3 && sim.now().toSeconds() > 20);
        });

        assertThat(states).containsSubsequence(SHRINKING, CONFIRMING, SHRINKING, CONFIRMING, CLOSED);
        assertThat(finding.plan().steps()).hasSize(3);
    }

    @Test
    void aGeneratorThatThrowsWhileShrinkingLeavesTheFinding() {
        Arbitrary<Integer> fragile = Arbitraries.integers().between(0, 1_000).map(number -> {
            if (runs > 1) {
                throw new IllegalStateException("no such item");
            }
            return number;
        });

        Finding finding = investigate(sim -> sim.explore()
                .action(
                        "guess",
                        fragile,
                        number -> assertThat(number).as("guess").isLessThan(500))
                .runFor(ofSeconds(5)));

        assertThat(finding.plan().steps()).hasSize(1);
        assertThat(finding.error()).hasMessageContainingAll("[guess]", "no such item", "seed=0000000000000001");
    }

    @Test
    void aCandidateThatRunsOutOfMemoryLeavesTheFindingWithTheBestSoFar() {
        Finding finding = investigate(sim -> {
            if (runs == 6) {
                throw new OutOfMemoryError("planted");
            }
            failsAtThree(sim);
        });

        assertThat(runs).isEqualTo(6);
        assertThat(stepsIn(finding.planFile())).isLessThan(finding.firstLength());
        assertThat(finding.error()).hasMessageContainingAll("[pokes]", "ran out of memory", "seed=0000000000000001");
    }
}
