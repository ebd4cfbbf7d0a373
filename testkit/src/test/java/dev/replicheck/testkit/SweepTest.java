package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.search.Finding;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SweepTest extends Searches {
    private static void threeMoments(Simulation sim, Fault fault) {
        Host a = sim.host("a");
        sim.host("b");
        sim.moment("before", "a");
        sim.sweep(fault);
        a.every(ofMillis(16), () -> sim.moment("tick", "a"));
        a.schedule(ofMillis(10), () -> sim.moment("prepare", "a"));
        a.schedule(ofMillis(20), () -> sim.moment("prepare", "a"));
        a.schedule(ofMillis(30), () -> sim.moment("commit", "a"));
        sim.runFor(ofMillis(40));
    }

    @Test
    void eachFaultStrikesEachTargetAtEachMomentExactlyOnce() {
        List<String> struck = new ArrayList<>();

        passes(
                "",
                sim -> threeMoments(
                        sim,
                        Fault.of(
                                        "jam",
                                        step -> struck.add(step.host().name() + step.between(1, 9) + "@"
                                                + sim.now().toMillis()))
                                .and(Fault.of(
                                                "skew",
                                                step -> struck.add(
                                                        "skew@" + sim.now().toMillis()))
                                        .aimedAt("tick"))));

        assertThat(struck)
                .containsExactly(
                        "a1@10", "a9@10", "b1@10", "b9@10", "skew@16", "a1@20", "a9@20", "b1@20", "b9@20", "a1@30",
                        "a9@30", "b1@30", "b9@30", "skew@32");
        assertThat(said).singleElement().asString().contains("a sweep of 14 cases at 5 moments");
    }

    @Test
    void theOneCaseThatFailsIsReportedAndReplays() {
        Trial.Body body = sim -> threeMoments(
                sim,
                Fault.of(
                        "jam",
                        step -> assertThat(step.host().name() + sim.now().toMillis())
                                .isNotEqualTo("b30")));

        Finding finding = finding("", body);

        assertThat(finding.error()).hasMessageContaining("0.030s  jam(b)  [at commit of a]");
        assertThat(finding("replay=" + finding.planFile(), body).identity()).isEqualTo(finding.identity());
    }

    @Test
    void aSweepThatStrikesNothingFails() {
        assertThat(report(sim -> sim.sweep(Faults.pauses()))).startsWith("The sweep struck nothing: no moment came");
        assertThat(report(sim -> threeMoments(sim, Faults.resets())))
                .startsWith("The sweep struck nothing: its faults had no target");
    }
}
