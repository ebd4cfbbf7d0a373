package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.plan.Plan;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A failure, investigated.
 *
 * @param identity what failures of the same cause share
 * @param seedsTried how many seeds had run when it first showed, its own included; 0 for a saved plan
 * @param timeToFailure wall time from the start of the search to then
 * @param firstLength how many steps ran in the seed that showed it
 * @param plan the shortest plan found
 * @param error what the test throws; its message is the whole report
 */
public record Finding(
        String identity,
        long seedsTried,
        Duration timeToFailure,
        int firstLength,
        Plan plan,
        @Nullable Path planFile,
        @Nullable Path timeline,
        AssertionError error) {
    public static final String NONDETERMINISM = "nondeterminism";
    public static final String ALL_SKIPPED = "every seed skipped";
    public static final String COVERAGE = "coverage";
}
