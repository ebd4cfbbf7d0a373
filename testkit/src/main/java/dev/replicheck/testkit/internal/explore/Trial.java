package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.Recorder;
import dev.replicheck.testkit.internal.run.Assumptions;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run from start to outcome. It begins on the first use of its simulation, so that a test can still replace the
 * plan before that, and so that it belongs to the thread that runs the test.
 */
public final class Trial {
    /** The code of a test. */
    @FunctionalInterface
    public interface Body {
        void run(Simulation simulation) throws Throwable;
    }

    record Begun(Run run, Steps steps, RunLog log, @Nullable Recorder recorder) {}

    private final Settings settings;
    private final Simulation simulation = new LiveSimulation(this);
    private RunSpec spec;
    private @Nullable Consumer<Outcome> listener;
    private @Nullable PastedPlan pasted;
    private @Nullable Begun begun;
    private @Nullable Outcome outcome;

    public Trial(RunSpec spec, Settings settings) {
        this.spec = spec;
        this.settings = settings;
    }

    public static Trial of(Simulation simulation) {
        return ((LiveSimulation) simulation).trial();
    }

    /** Has the outcome handed to a listener too, for a caller that does not end the run itself. */
    public void onOutcome(Consumer<Outcome> newListener) {
        listener = newListener;
    }

    /** Once it has run, the Java that replays it. */
    @Override
    public String toString() {
        return outcome != null
                ? PlanSource.of(outcome.plan())
                : "seed " + Seeds.format(spec.plan().seed());
    }

    public Simulation simulation() {
        return simulation;
    }

    /** Runs a whole test. */
    public Outcome run(Body body) {
        try {
            body.run(simulation);
        } catch (Throwable thrown) {
            return end(thrown);
        }
        return end(null);
    }

    /**
     * Ends the run, after a body that threw or did not. Called again with what a later clean-up threw, it makes that
     * the failure of a run that had passed.
     */
    public Outcome end(@Nullable Throwable thrown) {
        if (outcome != null && (thrown == null || outcome.failure() != null || outcome.skip() != null)) {
            return outcome;
        }
        Begun live = begin();
        try {
            live.steps().stop();
            Throwable cause = thrown == null ? finish(live) : thrown;
            if (cause instanceof OutOfMemoryError fatal) {
                throw fatal;
            }
            outcome = describe(live, cause);
            if (listener != null) {
                listener.accept(outcome);
            }
            return outcome;
        } finally {
            abandon();
        }
    }

    /** Releases what a run holds, if it began and will get no outcome. */
    public void abandon() {
        if (begun != null) {
            begun.run().ending().shutDown();
            begun.log().close();
        }
    }

    Begun begin() {
        if (begun == null) {
            if (pasted != null) {
                spec = RunSpec.replaying(pasted.use()).recorded();
            }
            Run run = new Run(spec.plan(), settings, spec.recording());
            if (pasted != null) {
                pasted.checkIn(run);
            }
            Recorder recorder = !spec.recording()
                    ? null
                    : new Recorder(run.world().trace(), Recorder.BYTES, spec.detail() == RunSpec.Detail.TRANSCRIPT);
            begun = new Begun(run, new Steps(run, spec), RunLog.open(run.world()), recorder);
        }
        return begun;
    }

    long seed() {
        begin();
        return spec.plan().seed();
    }

    Replay paste(long seed) {
        if (begun != null || pasted != null) {
            throw new IllegalStateException("replay() must come once, before any other use of the simulation."
                    + " If a @BeforeEach method uses it, put the call at the top of that.");
        }
        pasted = new PastedPlan(seed);
        return pasted;
    }

    private @Nullable Throwable finish(Begun live) {
        try {
            live.steps().checkAllWereOffered();
            live.run().ending().finish();
            live.run().ending().shutDown();
            live.run().world().throwIfFailed();
            live.run().world().close();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private Outcome describe(Begun live, @Nullable Throwable thrown) {
        Run run = live.run();
        World world = run.world();
        Failure failure = run.failure(thrown);
        Throwable skip = failure != null && Assumptions.isFailed(failure.cause()) ? failure.cause() : null;
        failure = skip == null ? failure : null;
        Recorder recorder = live.recorder();
        RecordedRun recording = recorder == null
                ? null
                : recorder.finish(world.now(), failure == null ? "passes" : "fails: " + failure.identity());
        return new Outcome(
                spec,
                pasted != null,
                failure,
                skip,
                world.trace().hash(),
                live.steps().fired(),
                run.shape().chosen(),
                run.shape().minimums(),
                // Listing the noise takes time, and only a run that will be shrunk needs it.
                failure == null && listener == null
                        ? Collections.emptySortedSet()
                        : world.choices().noisyWindows(),
                unused(run),
                run.reach(),
                live.steps().sweepCases(),
                live.steps().nextSweepChoices(),
                recording,
                recording == null ? List.of() : live.log().lines());
    }

    private List<String> unused(Run run) {
        Plan plan = spec.plan();
        return Stream.concat(
                        plan.shape().keySet().stream()
                                .filter(name -> !run.shape().wasAskedFor(name))
                                .map(name -> "the choice \"" + name + "\""),
                        plan.noiseByStream().keySet().stream()
                                .filter(name -> !run.world().choices().hasStream(name))
                                .map(name -> "the noise of \"" + name + "\""))
                .toList();
    }
}
