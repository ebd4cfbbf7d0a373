package dev.replicheck.ci.standard;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;

/** Runs single seeds, with no search around them. */
public final class Trials {
    private Trials() {}

    /** Runs a seed that must pass, and returns the hash of its trace. */
    public static long pass(long seed, Settings settings, Trial.Body body) {
        RunLog.becomeProviderIfThereIsNone();
        Outcome outcome = new Trial(RunSpec.generating(Plan.of(seed)), settings).run(body);
        Failure failure = outcome.failure();
        if (failure != null) {
            throw new AssertionError("Seed " + Seeds.format(seed) + " failed: " + failure.message(), failure.cause());
        }
        return outcome.hash();
    }
}
