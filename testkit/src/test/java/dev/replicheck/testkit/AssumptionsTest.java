package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.search.Finding;
import java.util.function.Consumer;
import net.jqwik.api.Assume;
import org.assertj.core.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever an assumption fails, the bug beside it is still found, shrunk and replayed. */
class AssumptionsTest extends Searches {
    static final class Purse extends NetworkBehaviour {
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JUnit 5", "JUnit 4", "AssertJ", "jqwik"})
    void inAnActionItEndsOnlyThatStep(String library) {
        Consumer<Boolean> assume = switch (library) {
            case "JUnit 5" -> holds -> assumeTrue(holds);
            case "JUnit 4" -> holds -> org.junit.Assume.assumeTrue(holds);
            case "AssertJ" -> holds -> Assumptions.assumeThat(holds).isTrue();
            default -> holds -> Assume.that(holds);
        };

        assertThat(shrunkAndReplayed(
                        1,
                        sim -> sim.explore()
                                .action("give", integers().between(0, 100), n -> {
                                    assume.accept(n >= 90);
                                    assertThat(n).isLessThan(95);
                                })
                                .runFor(ofSeconds(5))))
                .containsPattern("give\\((9[5-9]|100)\\)");
    }

    @Test
    void inAFaultAPreconditionOrAnUndoLikewise() {
        shrunkAndReplayed(1, sim -> {
            sim.inject(Fault.of("scripted", step -> assumeTrue(false)));
            sim.explore()
                    .action("never", () -> {})
                    .when(() -> failedAssumption())
                    .action("break", () -> assertThat(sim.now()).isLessThan(ofSeconds(3)))
                    .faults(
                            Fault.of("declines", step -> assumeTrue(false)).every(ofMillis(100)),
                            Fault.of("brief", step -> step.undoAfter(ofMillis(1), () -> assumeTrue(false)))
                                    .every(ofMillis(100)))
                    .runFor(ofSeconds(5));
        });
    }

    @Test
    void anUndoThatHealingRunsDoesNotSkipTheSeed() {
        assertThat(report(sim -> {
                    sim.inject(Fault.of("long", step -> step.undoAfter(ofSeconds(60), () -> assumeTrue(false))));
                    sim.eventually("it is checked", () -> false);
                }))
                .startsWith("it is checked");
    }

    @Test
    void inAGeneratorItRulesOutTheValueAlsoWhileShrinking() {
        assertThat(shrunkAndReplayed(
                        1,
                        sim -> sim.explore()
                                .action(
                                        "give",
                                        integers()
                                                .between(0, 100)
                                                .map(n -> {
                                                    Assume.that(n >= 40);
                                                    return n;
                                                })
                                                .filter(n -> n != 99),
                                        n -> assertThat(n).isLessThan(50))
                                .runFor(ofSeconds(5))))
                .containsPattern("give\\(5\\d\\)");
    }

    @Test
    void aStepThatHadAnEffectBeforeItStaysInThePlan() {
        assertThat(shrunkAndReplayed(2, sim -> {
                    int[] debt = {0};
                    sim.explore()
                            .action("borrow", () -> {
                                debt[0]++;
                                assumeTrue(false);
                            })
                            .action("audit", () -> assertThat(debt[0]).isZero())
                            .runFor(ofSeconds(5));
                }))
                .containsSubsequence("borrow, until an assumption failed", "audit");
    }

    @Test
    void aStepThatGetsFurtherOnceOthersAreCutDrawsWhatItLacks() {
        shrunkAndReplayed(3, sim -> {
            boolean[] locked = {false};
            int[] tries = {0};
            sim.always("few tries", () -> tries[0] < 3);
            sim.explore()
                    .action("lock", () -> locked[0] = true)
                    .weight(9)
                    .action("try", step -> {
                        tries[0]++;
                        assumeTrue(!locked[0]);
                        step.between(1, 9);
                    })
                    .runFor(ofSeconds(5));
        });
    }

    @Test
    void inCodeForANodeItEndsThatCodeWhetherItRunsAtOnceOrLater() {
        Cluster.Builder builder = Cluster.of(Game.of(Purse.class)).players("ann");

        assertThat(report(sim -> {
                    Cluster cluster = builder.start(sim);
                    Replicas<Purse> purse = cluster.spawn("purse", Purse.class);
                    cluster.settle();
                    Consumer<Purse> earn = it -> {
                        it.gold.set(it.gold.get() + 1);
                        assumeTrue(false);
                    };
                    sim.explore()
                            .action("earn", () -> purse.onAuthority(earn))
                            .action("look", () -> purse.runOn(cluster.client("ann"), it -> assumeTrue(false)))
                            .runFor(ofSeconds(1));
                    int before = purse.latest().gold.get();
                    cluster.worker(1).pause();
                    purse.onAuthority(earn);
                    cluster.worker(1).run(() -> assumeTrue(false));
                    cluster.worker(1).resume();
                    cluster.settle();
                    throw new AssertionError("earned " + (purse.latest().gold.get() - before) + " late");
                }))
                .startsWith("earned 1 late");
    }

    @Test
    void aCheckAppliesOnlyWhereItsAssumptionsHold() {
        assertThat(report(sim -> {
                    sim.host("a").every(ofSeconds(1), () -> {});
                    sim.sometimes("late", () -> failedAssumption());
                    sim.always("young", () -> {
                        assumeTrue(sim.now().toSeconds() >= 2);
                        assertThat(sim.now()).isLessThan(ofSeconds(3));
                    });
                    sim.runUntil("later", () -> sim.now().toSeconds() > 5 || failedAssumption());
                }))
                .startsWith("young: ")
                .contains("3.000s  the test fails");
    }

    @Test
    void whatNeverGotPastItsAssumptionsIsNotGreen() {
        assertThat(finding("seeds=3", sim -> sim.always("idle", () -> assumeTrue(false)))
                        .error())
                .hasMessageContaining("never got past their assumptions: idle");
        assertThat(finding(
                                "seeds=3",
                                sim -> sim.explore()
                                        .action("idle", () -> assumeTrue(false))
                                        .runFor(ofSeconds(1)))
                        .error())
                .hasMessageContaining("no action ever ran: idle");
        assertThat(report(sim -> sim.eventually("idle", () -> assumeTrue(false))))
                .startsWith("idle: ");
    }

    private static boolean failedAssumption() {
        assumeTrue(false);
        return true;
    }

    private String shrunkAndReplayed(int steps, Trial.Body body) {
        Finding found = finding("", body);
        assertThat(found.plan().steps()).as(found.error().getMessage()).hasSize(steps);
        assertThat(finding("replay=" + found.planFile(), body).identity()).isEqualTo(found.identity());
        return found.error().getMessage();
    }
}
