package dev.replicheck.testkit.internal.search;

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
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes one failure from its first showing to a report: run it again, shrink it, record it. */
final class Investigation {
    private static final int SHRINK_BUDGET = 2_000;
    private static final long PROGRESS_NANOS = 5 * Times.SECOND;

    /** What all of a test's investigations share. */
    record Context(TestId test, Settings settings, SearchListener listener) {}

    private final TestId test;
    private final Settings settings;
    private final SearchListener listener;
    private final TestFiles files;
    private final Outcome first;
    private final long seedsTried;
    private final Duration timeToFailure;
    private final String seed;
    private final Stopwatch stopwatch = new Stopwatch();
    private long nextProgress = PROGRESS_NANOS;

    Investigation(Context context, TestFiles files, Outcome first, long seedsTried, long wallNanos) {
        test = context.test();
        settings = context.settings();
        listener = context.listener();
        this.files = files;
        this.first = first;
        this.seedsTried = seedsTried;
        timeToFailure = Duration.ofNanos(wallNanos);
        seed = Seeds.format(first.spec().plan().seed());
    }

    /** For a seed, or a case of a sweep, that failed. */
    Move ofSeed() {
        if (!requireNonNull(first.failure()).repeatable()) {
            return found(first, report(first).pointAtSeed(), false);
        }
        if (settings.onLoopback()) {
            return found(first, report(first).explain("Seed " + seed).pointAtSeed(), false);
        }
        return new Move.Again(
                "seed " + seed + " again",
                first.spec(),
                again -> again.agreesWith(first)
                        ? new Move.Again(
                                "the steps of seed " + seed, RunSpec.replaying(first.plan()), this::beginShrinking)
                        : ofDisagreement(first.spec()));
    }

    /** For a plan from a file or from the test's source, which is reported as it is. */
    Move ofPlan(String origin, @Nullable Path file) {
        Function<Outcome, Move> conclude = recorded -> {
            FailureReport report = report(recorded);
            if (requireNonNull(recorded.failure()).repeatable()) {
                report.explain(
                        origin + ", " + FailureReport.count(recorded.steps().size(), "step"));
            } else if (file != null) {
                report.note("The plan is " + file + ". Change it to fit, or delete it.");
            }
            return found(recorded, file == null ? report : report.pointAtPlan(file), false);
        };
        return first.recording() != null || !requireNonNull(first.failure()).repeatable()
                ? conclude.apply(first)
                : recordAgain(origin, first, conclude);
    }

    /** For two runs of one spec that differed. Only recorded runs can show where. */
    Move ofDisagreement(RunSpec spec) {
        String label = "seed " + seed + " is not deterministic: recording ";
        return new Move.Again(
                label + 1,
                spec.transcribed(),
                one -> new Move.Again(label + 2, spec.transcribed(), two -> {
                    AssertionError error = new TestFailure(NondeterminismReport.of(test, settings, one, two), null);
                    return new Move.Found(new Finding(
                            Finding.NONDETERMINISM,
                            seedsTried,
                            timeToFailure,
                            first.steps().size(),
                            first.plan(),
                            null,
                            null,
                            error));
                }));
    }

    private Move beginShrinking(Outcome replayed) {
        if (Objects.equals(replayed.identity(), first.identity())) {
            return shrink(new Shrinker(replayed, settings.find(Settings.SHRINK).orElse(SHRINK_BUDGET)));
        }
        return recordAgain("seed " + seed, first, recorded -> {
            FailureReport report = report(recorded)
                    .explain("Seed " + seed + ", "
                            + FailureReport.count(first.steps().size(), "step"))
                    .note(
                            "Its steps alone do not fail in this way, so it was not shrunk. This happens when a precondition"
                                    + " has an effect, or when a step acts before a draw that drops it.");
            return found(recorded, report.pointAtSeed(), false);
        });
    }

    private Move shrink(Shrinker shrinker) {
        boolean stopped = listener.wantsToStop();
        Plan candidate = stopped ? null : shrinker.next();
        if (candidate == null) {
            return conclude(shrinker, stopped || shrinker.ranOutOfBudget());
        }
        if (stopwatch.nanos() >= nextProgress) {
            nextProgress = stopwatch.nanos() + PROGRESS_NANOS;
            listener.say(test.shortName() + ": shrinking seed " + seed + ", "
                    + shrinker.best().steps().size() + " of "
                    + FailureReport.count(first.steps().size(), "step") + " left after "
                    + FailureReport.count(shrinker.runs(), "run"));
        }
        String label = "shrink " + shrinker.runs() + ": "
                + FailureReport.count(candidate.steps().size(), "step");
        return new Move.Again(label, RunSpec.replaying(candidate), outcome -> {
            shrinker.heard(outcome);
            return shrink(shrinker);
        });
    }

    private Move conclude(Shrinker shrinker, boolean cutShort) {
        RunSpec spec = RunSpec.replaying(shrinker.best().plan());
        String label = "seed " + seed + " shrunk to "
                + FailureReport.count(spec.plan().steps().size(), "step");
        return new Move.Again(
                label + ", unrecorded",
                spec,
                plain -> !Objects.equals(plain.identity(), first.identity())
                        ? ofDisagreement(shrinker.best().spec())
                        : recordAgain(label, plain, recorded -> {
                            FailureReport report = report(recorded).explain("Seed " + seed + length(recorded));
                            if (cutShort) {
                                report.note("Shrinking stopped after " + FailureReport.count(shrinker.runs(), "run")
                                        + ". A higher replicheck.shrink may cut more.");
                            }
                            return found(recorded, report.savePlan().pointAtSeed(), true);
                        }));
    }

    private String length(Outcome shrunk) {
        int before = first.steps().size();
        int after = shrunk.steps().size();
        if (after < before) {
            return ", shrunk from " + FailureReport.count(before, "step") + " to " + after;
        }
        return after == 0 ? "" : ", " + FailureReport.count(after, "step");
    }

    private Move recordAgain(String label, Outcome plain, Function<Outcome, Move> then) {
        return new Move.Again(
                label,
                plain.spec().recorded(),
                recorded -> recorded.agreesWith(plain) ? then.apply(recorded) : ofDisagreement(plain.spec()));
    }

    private FailureReport report(Outcome outcome) {
        return new FailureReport(test, settings, files, outcome);
    }

    private Move found(Outcome outcome, FailureReport report, boolean offerToKeep) {
        Failure failure = requireNonNull(outcome.failure());
        return new Move.Found(new Finding(
                failure.identity(),
                seedsTried,
                timeToFailure,
                first.steps().size(),
                outcome.plan(),
                report.planFile(),
                report.timeline(),
                new TestFailure(report.text(offerToKeep), failure.cause())));
    }
}
