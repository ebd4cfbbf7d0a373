package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Test;

class ExplorerTest extends Searches {
    @Test
    void actionsRunByWeightAndOnlyWhileTheirPreconditionHolds() {
        Coverage reach = search(
                        "search=uniform",
                        sim -> sim.explore()
                                .action("rare", () -> {})
                                .action("common", () -> {})
                                .weight(4)
                                .action("never", () -> {})
                                .when(() -> false)
                                .runFor(ofSeconds(3)))
                .coverage();

        Map<String, Long> ran = reach.of(Coverage.Kind.ACTION);
        assertThat(ran.get("common") / (double) ran.get("rare")).isBetween(3.0, 5.0);
        assertThat(said).singleElement().asString().endsWith("; never ran: never");
    }

    @Test
    void aPickFromALiveListIsDroppedWhenItsTargetIsGone() {
        Finding finding = finding("", sim -> {
            List<String> offers = new ArrayList<>();
            sim.explore()
                    .action("offer", Arbitraries.of("ore", "gem"), offers::add)
                    .action("accept", () -> offers, item -> assertThat(item).isNotEqualTo("gem"))
                    .runFor(ofSeconds(5));
        });

        assertThat(finding.error().getMessage())
                .containsSubsequence("to 2 on a calm network", "offer(\"gem\")", "accept(gem)");
    }

    @Test
    void aModelIsComparedOnceTheSystemHasSettled() {
        Finding finding = finding("", sim -> {
            int[] model = {0};
            byte[] system = {0};
            sim.explore()
                    .action("add", integers().between(0, 200), n -> {
                        model[0] += n;
                        sim.host("a").schedule(ofMillis(50), () -> system[0] = (byte) (system[0] + n));
                    })
                    .model("the sum", () -> model[0], () -> (int) system[0])
                    .runFor(ofSeconds(1));
        });

        assertThat(finding.error()).hasMessageStartingWith("the sum: expected: 128 but was: -128");
    }

    @Test
    void anArgumentThatNoPlanCanStoreIsRefusedAtItsFirstDraw() {
        assertThat(report(sim -> sim.explore()
                        .action("use", Arbitraries.create(StringBuilder::new), it -> {})
                        .runFor(ofSeconds(1))))
                .contains("A plan cannot store a java.lang.StringBuilder", "build it inside the step");
    }

    @Test
    void mistakesInDeclaringAWorkloadAreNamed() {
        assertThat(finding("seed=1", sim -> sim.explore().action("a", () -> {})).error())
                .hasMessageContaining("runFor() was never called");
        assertThat(finding("seed=1", sim -> sim.explore().weight(2)).error())
                .hasMessageContaining("weight() applies to the action before it");
        assertThat(finding("seed=1", sim -> sim.explore().action("a", () -> {}).action("a", () -> {}))
                        .error())
                .hasMessageContaining("two actions named \"a\"");
    }

    @Test
    void eachSeedHasItsOwnSubsetAndShapeUnlessTheSearchIsUniform() {
        Set<Set<String>> subsets = new HashSet<>();
        Set<Integer> sizes = new TreeSet<>();
        Trial.Body body = sim -> {
            Set<String> ran = new TreeSet<>();
            sizes.add(sim.choose("size", 1, 4));
            Explorer explorer = sim.explore();
            List.of("a", "b", "c").forEach(name -> explorer.action(name, () -> ran.add(name)));
            explorer.runFor(ofSeconds(5));
            subsets.add(ran);
        };

        passes("", body);
        assertThat(subsets).hasSize(7);
        assertThat(sizes).containsExactly(1, 2, 3, 4);

        subsets.clear();
        passes("search=uniform seeds=20", body);
        assertThat(subsets).hasSize(1);
    }

    @Test
    void theCalmPlanHasActionsButNoFaults() {
        SearchResult result = search("search=calm seeds=5", Bag::explore);

        assertThat(result.findings()).isEmpty();
        assertThat(result.coverage().total(Coverage.Kind.ACTION)).isEqualTo(5 * 40);
        assertThat(result.coverage().total(Coverage.Kind.FAULT)).isZero();
    }

    @Test
    void aFaultKeepsToItsHostsMomentsConditionAndLimit() {
        passes("seeds=20", sim -> {
            List<String> struck = new ArrayList<>();
            sim.host("db-1");
            sim.host("web").every(ofMillis(500), () -> sim.moment("flush", "web"));
            Fault fault = Fault.of("jam", step -> {
                assertThat(sim.now().toMillis() % 500).isLessThanOrEqualTo(50);
                assertThat(sim.now()).isGreaterThan(ofSeconds(2));
                struck.add(step.host().name());
            });

            sim.explore()
                    .faults(fault.on("db-*")
                            .aimedAt("flush")
                            .when(() -> sim.now().toMillis() > 2000)
                            .every(ofMillis(100))
                            .atMost(3))
                    .runFor(ofSeconds(20));

            assertThat(struck).containsExactly("db-1", "db-1", "db-1");
        });
    }

    @Test
    void aMisspeltHostOrMomentFailsTheTest() {
        assertThat(report(sim -> {
                    sim.host("server");
                    sim.explore()
                            .faults(Faults.pauses().on("sever").aimedAt("flsh"))
                            .runFor(ofSeconds(1));
                }))
                .contains(
                        "there is a host sever for \"pause\" to strike", "there is a moment flsh to aim \"pause\" at");
    }
}
