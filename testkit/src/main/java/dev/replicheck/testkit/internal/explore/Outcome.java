package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.log.RunLog.LogLine;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Failure;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What came of a run. It holds nothing of the run itself, so that only one cluster need be alive at a time.
 *
 * @param pasted whether the test replaced what it was asked to run with a plan of its own
 * @param skip the assumption that ended the run, if one did
 * @param skipBasis what that assumption can have depended on
 * @param gaveUpEarly whether it failed a wait that had only a short bound
 * @param minimums the least that each choice of the shape could have been
 * @param unused the choices and noise of the plan that the run never asked for
 * @param sweepCases each fault at each moment, if this was the first run of a sweep
 * @param nextSweepChoices the next targets for this case of a sweep, if there are more
 * @param recording null unless the run was recorded
 * @param log the last lines of a recorded run
 * @param trail null unless the run was one of a guided search
 */
public record Outcome(
        RunSpec spec,
        boolean pasted,
        @Nullable Failure failure,
        @Nullable Throwable skip,
        SkipBasis skipBasis,
        boolean gaveUpEarly,
        boolean ranPrograms,
        long hash,
        List<FiredStep> steps,
        List<Span> explorations,
        SortedMap<String, Integer> shape,
        Map<String, Integer> minimums,
        SortedSet<NoiseWindow> noise,
        List<String> unused,
        Coverage coverage,
        @Nullable List<PlannedStep> sweepCases,
        @Nullable List<Integer> nextSweepChoices,
        @Nullable RecordedRun recording,
        List<LogLine> log,
        @Nullable Trail trail) {
    private static final int FEW_WINDOWS = 3;

    /** What an assumption can have depended on. */
    public enum SkipBasis {
        /** The simulation was never used. */
        NO_SIMULATION,
        /** The method that made it had not yet used the simulation, which an earlier one had set up. */
        SET_UP,
        THE_RUN
    }

    /**
     * An exploration, in nanoseconds from the start of the run.
     *
     * @param length how long the test asked it to be
     * @param moments in a replay, the first occurrence of each moment that came
     */
    public record Span(long start, long length, List<Trigger.Moment> moments) {}

    /** What two runs that did the same have in common. */
    public record Fingerprint(long hash, @Nullable String identity, boolean skipped, int steps) {}

    /** The outcome of a run that was stopped, and whose state cannot be trusted or safely read. */
    static Outcome stopped(RunSpec spec, boolean pasted, Failure failure) {
        return new Outcome(
                spec,
                pasted,
                failure,
                null,
                SkipBasis.THE_RUN,
                false,
                false,
                0,
                List.of(),
                List.of(),
                spec.plan().shape(),
                Map.of(),
                Collections.emptySortedSet(),
                List.of(),
                new Coverage(),
                null,
                null,
                null,
                List.of(),
                null);
    }

    public boolean passed() {
        return failure == null && skip == null;
    }

    /** The plan that repeats a failed run, with only the steps that ran and the noise that mattered. */
    public Plan plan() {
        Plan asked = spec.plan();
        Plan plan = new Plan(
                asked.seed(), shape, null, steps.stream().map(FiredStep::step).toList());
        plan = ranPrograms ? plan.onJdk(Runtime.version().feature()) : plan;
        for (int index = 0; index < explorations.size(); index++) {
            Long end = asked.ends().get(index);
            plan = end != null && end < explorations.get(index).length() ? plan.withEnd(index, end) : plan;
        }
        // A switch of threads that could not be calmed is the heart of a failure, so the plan names it.
        boolean listsNoise = noise.isEmpty() || (ranPrograms && noise.size() <= FEW_WINDOWS);
        return asked.noise() == null && !listsNoise ? plan : plan.withNoise(noise);
    }

    public @Nullable String identity() {
        return failure == null ? null : failure.identity();
    }

    /** Whether another run of the same spec did the same. */
    public boolean agreesWith(Outcome other) {
        return fingerprint().equals(other.fingerprint());
    }

    public Fingerprint fingerprint() {
        return new Fingerprint(hash, identity(), skip != null, plan().steps().hashCode());
    }
}
