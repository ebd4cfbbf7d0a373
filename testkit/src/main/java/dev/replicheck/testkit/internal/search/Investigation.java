package dev.replicheck.testkit.internal.search;

import static dev.replicheck.testkit.internal.report.Words.count;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.report.FailureReport;
import dev.replicheck.testkit.internal.report.NondeterminismReport;
import dev.replicheck.testkit.internal.report.TestFailure;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.shrink.Shrinker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one failure from its first showing to a finding. Whatever goes wrong on the way, it ends with one.
 *
 * <pre>
 * a seed: REPLAYING ------------> SHRINKING &lt;--&gt; LENGTHENING --&gt; CONFIRMING --&gt; CLOSED
 *             \--&gt; REPEATING --/       \&lt;--------------------------&gt;/
 *                      \--&gt; RECORDING --&gt; CLOSED           (a saved plan starts at RECORDING)
 *
 * two runs that differ, in any state: COMPARING --&gt; CLOSED
 * </pre>
 */
final class Investigation implements Proposer {
    enum State {
        /** Runs the seed's steps as a plan. If that does just the same, it also shows that the failure repeats. */
        REPLAYING,
        /** Runs the seed again, to tell whether its plan differed because the test is not deterministic. */
        REPEATING,
        /** Tries the shrinker's plans. A wait that is expected to fail gets a short bound. */
        SHRINKING,
        /**
         * Runs the shortest plan with explorations of full length. If only their early end made it fail, which the test
         * itself never brings about, shrinking starts over and leaves them as they are.
         */
        LENGTHENING,
        /** Records the shortest plan, with full bounds. If only the short bound made it fail, shrinking starts over. */
        CONFIRMING,
        /** Records a failure that is reported as it is. */
        RECORDING,
        /** Records two runs, to show where they part. */
        COMPARING,
        CLOSED
    }

    /** Where in which search the failure showed. */
    record Context(
            TestId test,
            Settings settings,
            SearchListener listener,
            TestFiles files,
            long seedsTried,
            Duration timeToFailure) {}

    private static final int SHRINK_BUDGET = 2_000;
    private static final long PROGRESS_NANOS = 5 * Times.SECOND;

    private final Context context;
    private final Outcome first;
    private final String seed;
    private final int budget;
    private final Stopwatch stopwatch = new Stopwatch();
    private State state = State.CLOSED;
    private @Nullable String planLabel;
    private @Nullable Path planFile;
    private Outcome replayed;
    private Shrinker shrinker;
    private Plan shortest;
    private boolean shortBounds = true;
    private boolean earlyEnds = true;
    private boolean onlyReuseDiffers;
    private int shrinkRuns;
    private long nextProgress = PROGRESS_NANOS;
    private RunSpec compared;
    private @Nullable Outcome firstCompared;
    private @Nullable Finding finding;

    private Investigation(Context context, Outcome first) {
        this.context = context;
        this.first = first;
        seed = Seeds.format(first.spec().plan().seed());
        budget = context.settings().find(Settings.SHRINK).orElse(SHRINK_BUDGET);
        replayed = first;
        shrinker = new Shrinker(first, false);
        shortest = first.spec().plan();
        compared = first.spec();
    }

    /** For a seed, or a case of a sweep, that failed. */
    static Investigation ofSeed(Context context, Outcome failed) {
        Investigation investigation = new Investigation(context, failed);
        investigation.guard(investigation::openSeed);
        return investigation;
    }

    /** For a plan from a file or from the test's source, which is reported as it is. */
    static Investigation ofPlan(Context context, Outcome failed, String label, @Nullable Path file) {
        Investigation investigation = new Investigation(context, failed);
        investigation.planLabel = label;
        investigation.planFile = file;
        investigation.guard(investigation::openAsItIs);
        return investigation;
    }

    /** For a run that differed from an earlier one of its seed, which had passed. */
    static Investigation ofDisagreement(Context context, Outcome second) {
        Investigation investigation = new Investigation(context, second);
        investigation.state = State.COMPARING;
        return investigation;
    }

    State state() {
        return state;
    }

    /** Whether runs disagreed, but two whose programs had fresh classes did not. */
    boolean onlyReuseDiffers() {
        return onlyReuseDiffers;
    }

    /** Null until it is closed. */
    @Nullable
    Finding finding() {
        return finding;
    }

    @Override
    public List<Attempt> propose(int most) {
        return switch (state) {
            case REPLAYING -> one("the steps of seed " + seed, RunSpec.replaying(first.plan()));
            case REPEATING -> one("seed " + seed + " again", first.spec());
            case SHRINKING -> candidates(Math.min(most, budget - shrinkRuns));
            case LENGTHENING -> one("seed " + seed + " shrunk, at full length", candidate(shortest.atFullLength()));
            case CONFIRMING ->
                one(
                        "seed " + seed + " shrunk to " + length(shortest),
                        RunSpec.replaying(shortest).recorded());
            case RECORDING ->
                one(
                        Objects.requireNonNullElse(planLabel, "seed " + seed),
                        first.spec().recorded());
            case COMPARING ->
                one(
                        "seed " + seed + " is not deterministic: recording " + (firstCompared == null ? 1 : 2),
                        compared.transcribed());
            case CLOSED -> List.of();
        };
    }

    @Override
    public void heard(Outcome outcome) {
        Failure failure = outcome.failure();
        if (failure != null && failure.endsTheSearch()) {
            cutShort("a later run could not finish. " + failure.message());
            return;
        }
        guard(() -> {
            switch (state) {
                case REPLAYING -> afterReplay(outcome);
                case REPEATING -> afterRepeat(outcome);
                case SHRINKING -> afterCandidate(outcome);
                case LENGTHENING -> afterLengthening(outcome);
                case CONFIRMING -> afterConfirmation(outcome);
                case RECORDING -> afterRecording(outcome);
                case COMPARING -> afterComparison(outcome);
                case CLOSED -> throw new IllegalStateException("No run was proposed.");
            }
        });
    }

    /** Closes with what is known, and no further run. */
    void cutShort(String reason) {
        String note = "This could not be looked into any further, since " + reason;
        if (first.failure() == null) {
            String report = "The test is not deterministic: two runs of seed " + seed + " differ.\n\n" + note + "\n\n"
                    + FailureReport.howToRepeat(context.test(), context.settings(), first.spec());
            close(Finding.NONDETERMINISM, first, null, null, new TestFailure(report, null));
            return;
        }
        Outcome best = shrinker.best();
        FailureReport report = report(first).note(note);
        Path file = planFile != null || planLabel != null
                ? planFile
                : save(context.files().plan(), best);
        close(best, (file == null ? report : report.pointAtPlan(file)).pointAtSeed(first.spec()), false);
    }

    private void openSeed() {
        if (!requireNonNull(first.failure()).repeatable() || context.settings().onLoopback()) {
            openAsItIs();
            return;
        }
        save(context.files().firstPlan(), first);
        save(context.files().plan(), first);
        state = State.REPLAYING;
    }

    private void openAsItIs() {
        if (first.recording() != null || !requireNonNull(first.failure()).repeatable()) {
            closeAsItIs(first);
        } else {
            state = State.RECORDING;
        }
    }

    private void afterReplay(Outcome outcome) {
        replayed = outcome;
        if (outcome.agreesWith(first)) {
            startShrinking();
        } else {
            state = State.REPEATING;
        }
    }

    private void afterRepeat(Outcome outcome) {
        if (!outcome.agreesWith(first)) {
            state = State.COMPARING;
        } else if (failsAlike(replayed)) {
            startShrinking();
        } else {
            state = State.RECORDING;
        }
    }

    private void startShrinking() {
        shrinker = new Shrinker(replayed, earlyEnds);
        shrinkOrConfirm();
    }

    private List<Attempt> candidates(int most) {
        List<Attempt> attempts = new ArrayList<>();
        for (Plan plan : shrinker.propose(most)) {
            attempts.add(
                    new Attempt("shrink " + (shrinkRuns + attempts.size() + 1) + ": " + length(plan), candidate(plan)));
        }
        return attempts;
    }

    private RunSpec candidate(Plan plan) {
        return RunSpec.replaying(plan).expecting(shortBounds ? first.identity() : null);
    }

    private void afterCandidate(Outcome outcome) {
        shrinkRuns++;
        if (shrinker.heard(outcome)) {
            save(context.files().plan(), outcome);
        }
        if (stopwatch.nanos() >= nextProgress) {
            nextProgress = stopwatch.nanos() + PROGRESS_NANOS;
            context.listener()
                    .say(context.test().shortName() + ": shrinking seed " + seed + ", "
                            + shrinker.best().steps().size() + " of " + length(first.plan()) + " left after "
                            + count(shrinkRuns, "run"));
        }
        shrinkOrConfirm();
    }

    private void shrinkOrConfirm() {
        boolean goOn = shrinkRuns < budget && !context.listener().wantsToStop() && hasCutsLeft();
        shortest = shrinker.best().plan();
        state = goOn ? State.SHRINKING : shortest.ends().isEmpty() ? State.CONFIRMING : State.LENGTHENING;
    }

    private void afterLengthening(Outcome outcome) {
        if (failsAlike(outcome)) {
            // A failure that comes before the end has no use for one.
            long failedAt = requireNonNull(shrinker.best().failure()).time();
            shortest = requireNonNull(outcome.failure()).time() <= failedAt ? outcome.plan() : shortest;
            state = State.CONFIRMING;
        } else {
            earlyEnds = false;
            startOver();
        }
    }

    private void startOver() {
        save(context.files().plan(), first);
        startShrinking();
    }

    private void afterConfirmation(Outcome recorded) {
        if (failsAlike(recorded)) {
            closeShrunk(recorded);
        } else if (shrinker.best().gaveUpEarly()) {
            shortBounds = false;
            startOver();
        } else {
            compared = RunSpec.replaying(shortest);
            state = State.COMPARING;
        }
    }

    private void afterRecording(Outcome recorded) {
        if (recorded.agreesWith(first)) {
            closeAsItIs(recorded);
        } else {
            state = State.COMPARING;
        }
    }

    private void afterComparison(Outcome recorded) {
        if (firstCompared == null) {
            firstCompared = recorded;
        } else {
            onlyReuseDiffers = recorded.ranPrograms() && recorded.agreesWith(firstCompared);
            Failure seen = Stream.of(first, firstCompared, recorded)
                    .map(Outcome::failure)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            String report = NondeterminismReport.of(context.test(), context.settings(), firstCompared, recorded, seen);
            close(
                    Finding.NONDETERMINISM,
                    first,
                    null,
                    null,
                    new TestFailure(report, seen == null ? null : seen.cause()));
        }
    }

    private void closeShrunk(Outcome recorded) {
        int before = first.steps().size();
        int after = recorded.steps().size();
        String change = after < before
                ? ", shrunk from " + count(before, "step") + " to " + after
                : after == 0 ? "" : ", " + count(after, "step");
        FailureReport report = report(recorded).explain("Seed " + seed + change);
        if (hasCutsLeft()) {
            report.note("Shrinking stopped after " + count(shrinkRuns, "run")
                    + ". A higher replicheck.shrink may cut more.");
        } else if (shrinker.brokenCut() != null) {
            report.note("Some arguments may not be the simplest, since a generator threw when asked for simpler ones: "
                    + shrinker.brokenCut());
        }
        close(recorded, report.savePlan().pointAtSeed(first.spec()), true);
    }

    private void closeAsItIs(Outcome outcome) {
        Failure failure = requireNonNull(outcome.failure());
        FailureReport report = report(outcome);
        if (failure.repeatable()) {
            report.explain(Objects.requireNonNullElse(planLabel, "Seed " + seed) + ", " + length(outcome.plan()));
        }
        if (state == State.RECORDING && planLabel == null) {
            report.note("Its steps alone do not fail in this way, so it was not shrunk. This happens when a"
                    + " precondition has an effect, or when a step acts before a draw that drops it.");
        }
        if (planFile != null && failure.isPlanMismatch()) {
            report.note("The plan is " + planFile + ". Change it to fit, or delete it.");
        }
        if (planFile != null) {
            report.pointAtPlan(planFile);
        } else if (planLabel == null || failure.endsTheSearch()) {
            report.pointAtSeed(first.spec());
        }
        close(outcome, report, false);
    }

    private void close(Outcome outcome, FailureReport report, boolean offerToKeep) {
        Failure failure = requireNonNull(outcome.failure());
        AssertionError error = new TestFailure(report.text(offerToKeep), failure.cause());
        close(failure.identity(), outcome, report.planFile(), report.timeline(), error);
    }

    private void close(
            String identity, Outcome outcome, @Nullable Path plan, @Nullable Path timeline, AssertionError error) {
        finding = new Finding(
                identity,
                context.seedsTried(),
                context.timeToFailure(),
                first.steps().size(),
                outcome.plan(),
                plan,
                timeline,
                error);
        state = State.CLOSED;
    }

    /** Reports and plans call the user's code, and a large one may not fit in memory. Neither may hide the failure. */
    private void guard(Runnable transition) {
        try {
            transition.run();
        } catch (RuntimeException | Error e) {
            cutShort("this was thrown: " + e);
            requireNonNull(finding).error().addSuppressed(e);
        }
    }

    /** Returns the file, or null if it could not be written. The last save, for the report, says why. */
    private @Nullable Path save(Path file, Outcome outcome) {
        try {
            context.files().save(file, outcome);
            return file;
        } catch (IOException | RuntimeException e) {
            return null;
        }
    }

    private boolean hasCutsLeft() {
        return !shrinker.propose(1).isEmpty();
    }

    private boolean failsAlike(Outcome outcome) {
        return Objects.equals(outcome.identity(), first.identity());
    }

    private FailureReport report(Outcome outcome) {
        return new FailureReport(context.test(), context.settings(), context.files(), outcome);
    }

    private static List<Attempt> one(String label, RunSpec spec) {
        return List.of(new Attempt(label, spec));
    }

    private static String length(Plan plan) {
        return count(plan.steps().size(), "step");
    }
}
