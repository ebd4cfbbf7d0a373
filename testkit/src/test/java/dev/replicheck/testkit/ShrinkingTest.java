package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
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

        assertThat(runs[0])
                .as("the seed, its steps, 4 cuts, one at full length, and the recording")
                .isEqualTo(8);
        assertThat(finding.plan().steps().size()).isBetween(4, finding.firstLength() - 1);
        assertThat(finding.error()).hasMessageContaining("Shrinking stopped after 4 runs");
    }

    @Test
    void theExplorationEndsWhenItCan() {
        Trial.Body body = sim -> {
            boolean[] burnt = {false};
            sim.explore()
                    .action("light", () -> sim.host("a").schedule(ofMillis(1_250), () -> burnt[0] = true))
                    .action("wait", () -> {})
                    .runFor(ofSeconds(20));
            assertThat(burnt[0]).isFalse();
        };

        Finding finding = finding("", body);

        assertThat(finding.error()).hasMessageContainingAll("to 1 on", "1.300s  the test fails", ".endAt(\"1.3s\")");
        assertThat(finding("replay=" + finding.planFile(), body).error())
                .hasMessageContaining("1.300s  the test fails");
    }

    @Test
    void butNotIfTheEarlyEndIsWhatMakesItFail() {
        Finding finding = finding("", sim -> {
            int[] health = {0};
            sim.host("a").every(ofSeconds(1), () -> health[0]++);
            sim.explore().action("poison", () -> health[0] -= 100).runFor(ofSeconds(10));
            assertThat(health[0]).isGreaterThan(5);
        });

        assertThat(finding.plan().steps()).hasSize(1);
        assertThat(finding.plan().ends()).isEmpty();
    }

    @Test
    void stepsThatOnlyShiftWhichOccurrenceIsMeantGo() {
        Finding finding = finding("", sim -> {
            boolean[] saving = {false};
            sim.explore()
                    .action(
                            "write",
                            () -> sim.host("a").schedule(ofMillis(7), () -> {
                                saving[0] = true;
                                sim.moment("save", "a");
                                sim.host("a").schedule(Duration.ofNanos(2_000), () -> saving[0] = false);
                            }))
                    .faults(Fault.of("jolt", step -> assertThat(saving[0]).isFalse()))
                    .runFor(ofSeconds(10));
        });

        assertThat(PlanSource.of(finding.plan()).lines().skip(1).map(String::strip))
                .containsExactly(".at(\"0s\").step(\"write\")", ".at(\"save\", \"a\", 1).step(\"jolt\");");
    }

    @Test
    void aStepThatOnlyMovesTheTargetGoesAndTheNextStrikesWhereItWas() throws IOException {
        for (int series = 0; series < 5; series++) {
            Finding finding = finding("series=" + series, sim -> {
                List<String> workers = List.of("a", "b", "c");
                String[] owner = {"c"};
                sim.explore()
                        .faults(Fault.of("move", step -> owner[0] = step.pick(workers))
                                .every(ofMillis(50)))
                        .faults(Fault.of(
                                "crash", step -> assertThat(step.pick(workers)).isNotEqualTo(owner[0])))
                        .runFor(ofSeconds(10));
            });

            assertThat(finding.error()).hasMessageContainingAll("crash(c)").hasMessageNotContaining("move");
            forgetLastFailure();
        }
    }

    @Test
    void noiseThatOnlyDelayedTheSetUpGoes() {
        Finding finding = finding("", sim -> {
            ChoiceStream connecting = Run.of(sim).world().choices().stream("connecting");
            ChoiceStream link = Run.of(sim).world().choices().stream("link");
            sim.runFor(ofMillis(100 + connecting.below(900)));
            sim.explore()
                    .action("send", () -> assertThat(link.chance(0.02)).isFalse())
                    .runFor(ofSeconds(10));
        });

        assertThat(finding.error()).hasMessageContaining("to 1, with noise only on link:");
    }

    @Test
    void likeStepsAreFoldedIntoOneLineThatReplaysThem() {
        Trial.Body body = sim -> {
            Set<Integer> slots = new HashSet<>();
            int[] pokes = {0};
            sim.explore().action("poke", () -> pokes[0]++).runFor(ofSeconds(10));
            sim.explore()
                    .action("fill", step -> slots.add(step.between(1, 500)))
                    .runFor(ofSeconds(10));
            assertThat(pokes[0] >= 50 && slots.size() >= 20).isFalse();
        };

        Finding finding = finding("", body);
        Finding pasted = finding("", sim -> {
            sim.replay(Seeds.format(finding.plan().seed()))
                    .calm()
                    .at("0s")
                    .step("poke")
                    .times(50, "0s")
                    .endAt("100ms")
                    .nextExploration()
                    .at("0s")
                    .step("fill", 1)
                    .times(20, "0s", 1)
                    .endAt("100ms");
            body.run(sim);
        });

        assertThat(finding.error())
                .hasMessageContainingAll(
                        "0.000s  poke, 50 times\n",
                        "0.100s  fill(1) ... fill(20), 20 steps\n",
                        ".at(\"0s\").step(\"poke\").times(50, \"0s\")\n",
                        ".at(\"0s\").step(\"fill\", 1).times(20, \"0s\", 1)\n");
        assertThat(pasted.plan()).isEqualTo(finding.plan());
    }

    @Test
    void aWrongUseOfTimesIsRefusedWithTheReason() {
        assertThat(report(sim -> sim.replay("1").times(2, "0s"))).contains("right after a step()");
        assertThat(report(sim -> sim.replay("1").at("0s").step("put").times(0, "0s")))
                .contains("from 1 to");
        assertThat(report(sim -> sim.replay("1").at("0s").step("put", "ore").times(2, "0s", 1)))
                .contains("argument 1 of \"put\": it is not an int");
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
