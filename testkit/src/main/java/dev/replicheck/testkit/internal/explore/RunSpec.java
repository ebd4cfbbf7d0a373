package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run is asked to do.
 *
 * @param generates whether steps are drawn from the seed; otherwise the plan's are replayed
 * @param sweepChoices for a case of a sweep, which option each draw of the plan's one step takes
 * @param expectedFailure the name of a wait that is to get only a short bound
 * @param route what a guided search has it do in place of the seed's steps
 */
public record RunSpec(
        Plan plan,
        boolean generates,
        @Nullable List<Integer> sweepChoices,
        Detail detail,
        @Nullable String expectedFailure,
        @Nullable Route route) {
    /** How much a run keeps of what happens in it. */
    public enum Detail {
        HASH,
        /** Also only a hash, but its programs get classes that no other run has used, as in the two below. */
        HASH_AFRESH,
        /** Enough for a report and a timeline. */
        RECORDING,
        /** Also every event, to be compared with those of another run. */
        TRANSCRIPT
    }

    public static RunSpec generating(Plan plan) {
        return new RunSpec(plan, true, null, Detail.HASH, null, null);
    }

    public static RunSpec following(long seed, Route route) {
        return new RunSpec(Plan.of(seed), true, null, Detail.HASH, null, route);
    }

    public static RunSpec replaying(Plan plan) {
        return new RunSpec(plan, false, null, Detail.HASH, null, null);
    }

    public RunSpec recorded() {
        return new RunSpec(plan, generates, sweepChoices, Detail.RECORDING, expectedFailure, route);
    }

    public RunSpec afresh() {
        return loadsProgramsAfresh()
                ? this
                : new RunSpec(plan, generates, sweepChoices, Detail.HASH_AFRESH, expectedFailure, route);
    }

    public RunSpec transcribed() {
        return new RunSpec(plan, generates, sweepChoices, Detail.TRANSCRIPT, expectedFailure, route);
    }

    public RunSpec expecting(@Nullable String failure) {
        return new RunSpec(plan, generates, sweepChoices, detail, failure, route);
    }

    public boolean recording() {
        return detail == Detail.RECORDING || detail == Detail.TRANSCRIPT;
    }

    public boolean loadsProgramsAfresh() {
        return detail != Detail.HASH;
    }
}
