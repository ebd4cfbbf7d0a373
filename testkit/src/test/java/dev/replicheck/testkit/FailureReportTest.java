package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.search.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureReportTest extends Searches {
    @Test
    void saysWhatBrokeTheShortestWayThereAndWhatToTypeNext() {
        Finding finding = finding("", Bag::explore);

        assertThat(finding.error()
                        .getMessage()
                        .replace(output.toUri().toString(), "file:///OUT/")
                        .replace(output.toString(), "OUT")
                        .replace(id.method(), "TEST")
                        .replace(Seeds.format(finding.plan().seed()), "SEED")
                        .replace(finding.firstLength() + " steps", "MANY steps"))
                .isEqualTo("""
                        ore is conserved: expected: 12 but was: 15

                        Seed SEED, shrunk from MANY steps to 2 on a calm network:
                          0.000s  give(3)
                          0.040s  move the bag off server  [at write of bag]
                          0.040s  the test fails

                        Log:
                          0.040s  server INFO giving 3

                        Replay this run:  mvn test -Dtest='FailureReportTest#TEST' -Dsurefire.failIfNoSpecifiedTests=false \
                        -Dreplicheck.replay=OUT/dev.replicheck.testkit.FailureReportTest/TEST/plan.json
                        Replay the seed:  mvn test -Dtest='FailureReportTest#TEST' -Dsurefire.failIfNoSpecifiedTests=false \
                        -Dreplicheck.seed=SEED
                        Timeline:         file:///OUT/dev.replicheck.testkit.FailureReportTest/TEST/timeline.html
                        Keep it:          copy plan.json to src/test/resources/replicheck/dev.replicheck.testkit.FailureReportTest/TEST/
                        To run only this plan, start the test with this (times count from the start of exploring):
                          sim.replay("SEED").calm()
                              .at("0s").step("give", 3)
                              .at("write", "bag", 1).step("move", "server");""");
        assertThat(finding.timeline()).content().contains("move the bag off server");
    }

    @Test
    void anExceptionOnAHostIsKnownByItsTypeAndLine() {
        Finding finding = finding("", sim -> {
            sim.host("a").schedule(ofMillis(1), () -> said.add(List.<String>of().get(0)));
            sim.runFor(ofSeconds(1));
        });

        assertThat(finding.identity()).matches("\\w*IndexOutOfBoundsException at FailureReportTest.java:\\d+");
        assertThat(finding.error())
                .hasCauseInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("on a: ");
    }

    @Test
    void otherLayersAddSectionsAndOneThatThrowsHidesNothing() {
        assertThat(report(sim -> {
                    Run.of(sim).addSection(failure -> {
                        throw new IllegalStateException("oops");
                    });
                    Run.of(sim).addSection(failure -> "The story of " + failure.identity());
                    Run.of(sim).violate("I0", "broken", null);
                }))
                .containsSubsequence("I0: broken", "could not be written", "The story of I0", "Replay this run");
    }

    @Test
    void aPathWithSpacesAndQuotesIsOneWordOfTheCommand() {
        output = output.resolve("bob's $HOME");

        assertThat(report(Bag::explore)).contains("-Dreplicheck.replay='" + output.getParent() + "/bob'\\''s $HOME/");
    }

    @Test
    void aFolderThatCannotBeWrittenStillLeavesTheSeedAndTheJava() throws IOException {
        output = Files.createFile(output.resolve("a file"));

        assertThat(report(Bag::explore))
                .contains("ore is conserved", "The plan could not be saved", "Replay the seed", "sim.replay(");
    }
}
