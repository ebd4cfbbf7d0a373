package dev.replicheck.testkit.internal.explore;

import static java.util.Objects.requireNonNull;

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
import dev.replicheck.testkit.internal.run.RunStopped;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.run.UnfinishedChains;
import dev.replicheck.testkit.internal.run.Watchdog;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run from start to outcome. It begins on the first use of its simulation, so that a test can still replace the
 * plan before that. A {@link Watchdog} follows the test's code, and may end the run from its own thread.
 */
public final class Trial {
    /** The code of a test. */
    @FunctionalInterface
    public interface Body {
        void run(Simulation simulation) throws Throwable;
    }

    record Begun(
            Run run, RunSteps steps, RunLog log, @Nullable Recorder recorder) {}

    private final Settings settings;
    private final Simulation simulation = new LiveSimulation(this);
    private RunSpec spec;
    private @Nullable Consumer<Outcome> listener;
    private @Nullable PastedPlan pasted;
    private Consumer<Outcome> whenLost = Trial::printLost;
    private volatile @Nullable Begun begun;
    private volatile @Nullable Outcome outcome;
    private volatile @Nullable RunStopped stopped;
    private volatile @Nullable Watchdog watchdog;
    private volatile boolean interrupted;
    private boolean usedByThisMethod;
    private long eventsBeforeThisMethod;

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

    /** Says who gets the outcome if the test's thread is stuck for good. It comes on the watchdog's thread. */
    public void whenLost(Consumer<Outcome> receiver) {
        whenLost = receiver;
    }

    /** Once it has run, the Java that replays it. */
    @Override
    public String toString() {
        Outcome ended = outcome;
        return ended != null && stopped == null
                ? PlanSource.of(ended.plan())
                : "seed " + Seeds.format(spec.plan().seed());
    }

    public Simulation simulation() {
        return simulation;
    }

    /** Runs a test's body, and ends the run. */
    public Outcome run(Body body) {
        Throwable outsideTheBody = watched(false, sim -> end(attempt(body)));
        return end(outsideTheBody);
    }

    /** Runs code that comes before or after the body, and returns what it threw. */
    public @Nullable Throwable setUpOrTearDown(Body code) {
        Outcome ended = outcome;
        return watched(true, sim -> {
            code.run(sim);
            if (ended != null && ended.passed()) {
                requireNonNull(begun).run().unfinished().requireNone();
            }
        });
    }

    /** As {@link UnfinishedChains#excuseWaitsKeptIn}. */
    public void excuseWaitsKeptIn(Object test) {
        Begun live = begun;
        if (live != null) {
            live.run().unfinished().excuseWaitsKeptIn(test);
        }
    }

    public boolean hasEnded() {
        return outcome != null || stopped != null;
    }

    /**
     * Ends the run, after a body that threw or did not. Called again with what a later clean-up threw, it makes that
     * the failure of a run that had none.
     */
    public Outcome end(@Nullable Throwable thrown) {
        Outcome ended = outcome;
        if (stopped == null && ended != null && (thrown == null || ended.failure() != null)) {
            return ended;
        }
        try {
            ended = stopped == null ? conclude(thrown) : null;
        } catch (OutOfMemoryError e) {
            stop(new RunStopped("out of memory", "The run ran out of memory: " + e.getMessage(), e));
        } finally {
            abandon();
        }
        RunStopped reason = stopped;
        ended = reason == null ? requireNonNull(ended) : stoppedOutcome(reason);
        outcome = ended;
        if (listener != null) {
            listener.accept(ended);
        }
        return ended;
    }

    /** Ends the run as an interrupt of its thread would, now or as soon as it starts. Any thread may call it. */
    public void interrupt() {
        interrupted = true;
        Watchdog watching = watchdog;
        if (watching != null) {
            watching.interrupt();
        }
    }

    /** Makes a test framework's timeout the run's failure. The test's code may still be running, on another thread. */
    public void timedOut(Throwable timeout) {
        interrupt();
        RunStopped where = stopped;
        String message = Failure.summary(timeout) + (where == null ? "" : "\n" + where.getMessage());
        stopped = new RunStopped("timeout", message, where == null ? timeout : where);
    }

    /** Releases what a run holds, if it began. That is left to the run's own thread. */
    public void abandon() {
        Begun live = begun;
        if (live != null && live.run().world().scheduler().owns(Thread.currentThread())) {
            live.run().ending().shutDown();
            live.run().arguments().forgetLiveThings();
            live.log().close();
        }
    }

    Begun begin() {
        usedByThisMethod = true;
        Begun live = begun;
        if (live == null) {
            if (pasted != null) {
                spec = RunSpec.replaying(pasted.use()).recorded();
            }
            Run run = new Run(spec.plan(), settings, spec.recording());
            run.world().belongTo(simulation);
            if (spec.loadsProgramsAfresh()) {
                run.world().loadProgramsAfresh();
            }
            if (pasted != null) {
                pasted.checkIn(run);
            }
            run.ending().expectToFail(spec.expectedFailure());
            Recorder recorder = !spec.recording()
                    ? null
                    : new Recorder(run.world().trace(), Recorder.BYTES, spec.detail() == RunSpec.Detail.TRANSCRIPT);
            live = new Begun(run, new RunSteps(run, spec), RunLog.open(run.world()), recorder);
            begun = live;
            RunStopped reason = stopped;
            if (reason != null) {
                run.world().fail(reason);
            }
        }
        return live;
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

    private @Nullable Throwable attempt(Body code) {
        try {
            code.run(simulation);
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private @Nullable Throwable watched(boolean isSetUp, Body code) {
        if (watchdog != null) {
            // A method that timed out is still running on another thread, and the run stays with that.
            return attempt(code);
        }
        enterMethod();
        try (Watchdog watching = new Watchdog(new Watched(), settings.stuckAfter(), isSetUp)) {
            watchdog = watching;
            if (interrupted && stopped == null) {
                watching.interrupt();
            }
            code.run(simulation);
            return null;
        } catch (Throwable thrown) {
            return thrown;
        } finally {
            watchdog = null;
        }
    }

    /** A test framework may give each of a test's methods a thread of its own, to time it. */
    private void enterMethod() {
        usedByThisMethod = false;
        Begun live = begun;
        if (live != null) {
            live.run().world().scheduler().moveToThisThread();
            eventsBeforeThisMethod = live.run().world().scheduler().eventCount();
            if (outcome == null) {
                live.log().moveToThisThread();
            }
        }
    }

    private Outcome conclude(@Nullable Throwable thrown) {
        Outcome.SkipBasis basis = skipBasis();
        Begun live = begin();
        live.steps().stop();
        Throwable cause = thrown == null ? finish(live) : thrown;
        if (cause instanceof OutOfMemoryError fatal) {
            throw fatal;
        }
        Outcome described = describe(live, cause, basis);
        Failure failure = described.failure();
        if (failure != null && failure.wasInterrupted()) {
            stop(new RunStopped("interrupted", "The run was interrupted. " + failure.message(), failure.cause()));
        }
        return described;
    }

    private Outcome.SkipBasis skipBasis() {
        Begun live = begun;
        if (live == null) {
            return Outcome.SkipBasis.NO_SIMULATION;
        }
        boolean untouched = !usedByThisMethod
                && live.run().world().scheduler().eventCount() == eventsBeforeThisMethod
                && live.run().shape().chosen().isEmpty();
        return untouched ? Outcome.SkipBasis.SET_UP : Outcome.SkipBasis.THE_RUN;
    }

    private synchronized void stop(RunStopped reason) {
        if (stopped == null) {
            stopped = reason;
            Begun live = begun;
            if (live != null) {
                live.run().world().fail(reason);
            }
        }
    }

    private Outcome stoppedOutcome(RunStopped reason) {
        return Outcome.stopped(spec, pasted != null, Failure.of(reason, 0));
    }

    private static void printLost(Outcome lost) {
        System.err.println(
                "[replicheck] Seed " + Seeds.format(lost.spec().plan().seed())
                        + " has failed, but its thread cannot be stopped.\n"
                        + requireNonNull(lost.failure()).message());
    }

    private @Nullable Throwable finish(Begun live) {
        try {
            live.steps().checkAllWereOffered();
            live.run().ending().finish();
            // A check may have begun one.
            live.run().unfinished().requireNone();
            live.run().ending().shutDown();
            live.run().world().scheduler().throwIfFailed();
            live.run().world().close();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private Outcome describe(Begun live, @Nullable Throwable thrown, Outcome.SkipBasis basis) {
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
                basis,
                run.ending().gaveUpEarly(),
                world.hasPrograms(),
                world.trace().hash(),
                live.steps().fired(),
                live.steps().spans(),
                run.shape().chosen(),
                run.shape().minimums(),
                // Listing the noise takes time, and only a run that will be shrunk needs it.
                failure == null && listener == null
                        ? Collections.emptySortedSet()
                        : world.choices().noisyWindows(),
                unused(run),
                run.coverage(),
                live.steps().sweepCases(),
                live.steps().nextSweepChoices(),
                recording,
                recording == null ? List.of() : live.log().lines(),
                live.steps().trail());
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

    private final class Watched implements Watchdog.Watched {
        @Override
        public @Nullable World world() {
            Begun live = begun;
            return live == null ? null : live.run().world();
        }

        @Override
        public void stop(RunStopped reason) {
            Trial.this.stop(reason);
        }

        @Override
        public void lost() {
            whenLost.accept(stoppedOutcome(requireNonNull(stopped)));
        }
    }
}
