package dev.replicheck.ci.zoo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ZooTest {
    private static final int SERIES = 2;

    @TempDir
    Path output;

    static Stream<Named<ZooBug>> bugs() {
        return Bugs.all().stream().map(bug -> Named.of(bug.id() + " " + bug.mistake(), bug));
    }

    static Stream<Named<ZooBug>> withDeep() {
        return Bugs.withDeep().stream().map(bug -> Named.of(bug.id() + " " + bug.mistake(), bug));
    }

    @ParameterizedTest
    @MethodSource("withDeep")
    void itsShortestPlanRunsWholeAndFailsOnlyWithTheMistake(ZooBug bug) {
        Outcome wrong = Bugs.runShortestPlan(bug, false);

        assertThat(wrong.failure()).isNotNull().matches(Failure::repeatable);
        assertThat(wrong.steps()).hasSameSizeAs(wrong.spec().plan().steps());
        assertThat(Bugs.runShortestPlan(bug, true).failure()).isNull();
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void passesAHappyPathTest(ZooBug bug) {
        Settings happy = Settings.DEFAULTS.with(Settings.SEARCH, "calm").with(Settings.IGNORE, "all");

        for (int seed = 0; seed < 2; seed++) {
            assertThat(new Trial(RunSpec.generating(Plan.of(seed).calm()), happy)
                            .run(sim -> bug.spec(sim, false))
                            .failure())
                    .isNull();
        }
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void isCaughtAndShrinksToWithinAStepOfItsShortestPlan(ZooBug bug) {
        Outcome byHand = Bugs.runShortestPlan(bug, false);

        // A listener that is never cancelled also breaks the invariant on leaks, which takes more steps.
        List<Finding> findings = IntStream.rangeClosed(1, SERIES)
                .mapToObj(series -> Hunt.investigate(bug, false, series, Bugs.isRare(bug) ? Hunt.CAP : 100, output)
                        .orElseThrow())
                .filter(finding -> finding.identity().equals(byHand.identity()))
                .toList();

        assertThat(findings).isNotEmpty().allSatisfy(finding -> assertIsShrunk(bug, finding, byHand));
    }

    /** It is short, each of its steps is needed, and the fix survives it. */
    static void assertIsShrunk(ZooBug bug, Finding finding, Outcome byHand) {
        Plan plan = finding.plan();
        assertThat(plan.steps())
                .as(finding.error().getMessage())
                .hasSizeLessThanOrEqualTo(byHand.steps().size() + 1);
        assertThat(replay(bug, false, plan).identity()).isEqualTo(finding.identity());
        assertThat(replay(bug, true, plan).failure()).isNull();
        for (int index = 0; index < plan.steps().size(); index++) {
            List<PlannedStep> others = new ArrayList<>(plan.steps());
            PlannedStep removed = others.remove(index);
            assertThat(replay(bug, false, plan.withSteps(others)).identity())
                    .as("without %s", removed)
                    .isNotEqualTo(finding.identity());
        }
    }

    /** The specs run the fixes of the other bugs. */
    @ParameterizedTest
    @MethodSource("dev.replicheck.specs.zoo.rare.RareBugs#all")
    void aRareBugsFixPasses(ZooBug bug) {
        assertThat(Hunt.investigate(bug, true, 1, 10, output)
                        .map(finding -> finding.error().getMessage()))
                .isEmpty();
    }

    private static Outcome replay(ZooBug bug, boolean fixed, Plan plan) {
        return new Trial(RunSpec.replaying(plan), Settings.DEFAULTS).run(sim -> bug.spec(sim, fixed));
    }
}
