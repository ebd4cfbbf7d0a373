package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Test;

class ShrinkingTest extends Searches {
    @Test
    void aRaceShrinksToItsTwoStepsWithTheSimplestArgumentItsGeneratorAllows() throws IOException {
        for (int series = 0; series < 5; series++) {
            Finding finding = finding("series=" + series, Bag::explore);

            assertThat(finding.plan().steps()).extracting(PlannedStep::name).containsExactly("give", "move");
            assertThat(PlanSource.of(finding.plan())).contains(".at(\"0s\").step(\"give\", 3)");
            forgetLastFailure();
        }
    }

    @Test
    void noSingleStepOfAShrunkPlanCanGo() {
        Trial.Body body = sim -> {
            StringBuilder typed = new StringBuilder();
            sim.explore()
                    .action("type", Arbitraries.chars().range('a', 'z'), typed::append)
                    .runFor(ofSeconds(20));
            assertThat(typed.toString()).doesNotContainPattern("r.*a.*c.*e");
        };

        Finding finding = finding("", body);

        assertThat(finding.firstLength()).isGreaterThan(100);
        assertThat(finding.error().getMessage())
                .containsSubsequence("to 4 on", "type(r)", "type(a)", "type(c)", "type(e)");
    }

    @Test
    void itKeepsToTheSameFailureThoughAnotherIsShorter() {
        Finding finding = finding("", sim -> {
            int[] count = {0};
            sim.explore().action("count", () -> count[0]++).runFor(ofSeconds(5));
            assertThat(count[0]).as("too many").isLessThan(5);
            assertThat(count[0]).as("too few").isGreaterThan(4);
        });

        assertThat(finding.plan().steps()).hasSize(5);
        assertThat(finding.identity()).matches("AssertionError at ShrinkingTest.java:\\d+");
    }

    @Test
    void theShapeShrinksToTheSmallestThatFails() {
        Finding finding = finding("", sim -> {
            sim.choose("clients", 2, 50);
            assertThat(sim.choose("workers", 1, 40)).isLessThan(7);
        });

        assertThat(finding.error()).hasMessageContaining("(clients = 2, workers = 7)");
    }

    @Test
    void aScriptedTestShrinksToTheOneWindowOfNoiseThatMatters() {
        Finding finding = finding("", sim -> {
            for (int link = 0; link < 20; link++) {
                ChoiceStream noise = Run.of(sim).world().choices().stream("link " + link);
                boolean fragile = link == 13;
                sim.host("a")
                        .every(
                                ofMillis(100),
                                () -> assertThat(noise.fraction() > 0.9 && fragile)
                                        .isFalse());
            }
            sim.runFor(ofSeconds(10));
        });

        assertThat(finding.plan().noise())
                .singleElement()
                .extracting(NoiseWindow::stream)
                .isEqualTo("link 13");
        assertThat(finding.error()).hasMessageContaining("with noise only on link 13");
    }

    @Test
    void aLuckyHitIsTiedToAMomentSoThatTheNetworkCanBeCalmed() {
        Finding finding = finding("search=uniform", sim -> {
            ChoiceStream noise = Run.of(sim).world().choices().stream("latency");
            boolean[] open = {false};
            sim.host("a").schedule(ofMillis(1 + noise.below(3000)), () -> {
                open[0] = true;
                sim.moment("save", "a");
                sim.host("a").schedule(ofMillis(3), () -> open[0] = false);
            });
            sim.explore()
                    .faults(Fault.of("jolt", step -> assertThat(open[0]).isFalse())
                            .every(ofMillis(100)))
                    .runFor(ofSeconds(3));
        });

        assertThat(finding.error().getMessage()).contains("on a calm network", "jolt  [at save of a]");
    }

    @Test
    void aSpentBudgetReportsTheBestSoFar() {
        int[] runs = {0};

        Finding finding = finding("shrink=4", sim -> {
            runs[0]++;
            int[] count = {0};
            sim.explore().action("count", () -> count[0]++).runFor(ofSeconds(20));
            assertThat(count[0]).isLessThan(3);
        });

        assertThat(runs[0]).as("the seed, its steps, 4 cuts, and the recording").isEqualTo(7);
        assertThat(finding.plan().steps().size()).isBetween(4, finding.firstLength() - 1);
        assertThat(finding.error()).hasMessageContaining("Shrinking stopped after 4 runs");
    }

    @Test
    void stepsKeepToTheirOwnExploration() {
        Finding finding = finding("", sim -> {
            Set<String> seen = new HashSet<>();
            sim.explore().action("poke", () -> seen.add("first")).runFor(ofSeconds(1));
            sim.explore().action("poke", () -> seen.add("second")).runFor(ofSeconds(1));
            assertThat(seen).hasSizeLessThan(2);
        });

        assertThat(finding.plan().steps()).extracting(PlannedStep::exploration).containsExactly(0, 1);
    }
}
