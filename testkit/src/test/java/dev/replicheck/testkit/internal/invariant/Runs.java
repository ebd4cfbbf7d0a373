package dev.replicheck.testkit.internal.invariant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Arrays;
import java.util.Map;

/** Single recorded runs, for tests of what the checkers say about them. */
public final class Runs {
    private Runs() {}

    public static Outcome run(Trial.Body body) {
        return new Trial(RunSpec.generating(Plan.of(1)).recorded(), Settings.of(Map.of())).run(body);
    }

    public static void assertPasses(Trial.Body body) {
        Outcome outcome = run(body);
        if (outcome.failure() != null) {
            throw new AssertionError("The run failed", outcome.failure().cause());
        }
    }

    /** The message of a run that breaks this invariant, and that no longer does once the invariant is turned off. */
    public static String breachOf(String invariant, Trial.Body body) {
        Outcome outcome = run(body);
        assertThat(outcome.failure()).as("the run's failure").isNotNull();
        assertThat(outcome.identity()).as(outcome.failure().message()).startsWith(invariant + " (");

        Outcome ignoring = run(sim -> {
            sim.ignore(Arrays.stream(Invariant.values())
                    .filter(it -> it.id().equals(invariant))
                    .findFirst()
                    .orElseThrow());
            body.run(sim);
        });
        assertThat(String.valueOf(ignoring.identity())).doesNotStartWith(invariant + " (");
        return outcome.failure().message();
    }
}
