package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.log.LogLine;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Reach;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What came of a run.
 *
 * @param pasted whether the test replaced what it was asked to run with a plan of its own
 * @param skip the assumption that ended the run, if one did
 * @param minimums the least that each choice of the shape could have been
 * @param unused the choices and noise of the plan that the run never asked for
 * @param sweepCases each fault at each moment, if this was the first run of a sweep
 * @param nextSweepChoices the next targets for this case of a sweep, if there are more
 * @param recording null unless the run was recorded
 * @param log the last lines of a recorded run
 */
public record Outcome(
        RunSpec spec,
        boolean pasted,
        @Nullable Failure failure,
        @Nullable Throwable skip,
        long hash,
        List<FiredStep> steps,
        SortedMap<String, Integer> shape,
        Map<String, Integer> minimums,
        SortedSet<NoiseWindow> noise,
        List<String> unused,
        Reach reach,
        @Nullable List<PlannedStep> sweepCases,
        @Nullable List<Integer> nextSweepChoices,
        @Nullable RecordedRun recording,
        List<LogLine> log) {
    /** The plan that repeats a failed run, with only the steps that ran and the noise that mattered. */
    public Plan plan() {
        Plan asked = spec.plan();
        Plan plan = new Plan(
                asked.seed(), shape, null, steps.stream().map(FiredStep::step).toList());
        return asked.noise() == null && !noise.isEmpty() ? plan : plan.withNoise(noise);
    }

    public @Nullable String identity() {
        return failure == null ? null : failure.identity();
    }

    /** Whether another run of the same spec did the same. */
    public boolean agreesWith(Outcome other) {
        return hash == other.hash
                && Objects.equals(identity(), other.identity())
                && (skip == null) == (other.skip == null)
                && plan().steps().equals(other.plan().steps());
    }
}
