package dev.replicheck.testkit.internal.search;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.report.CoverageReport;
import dev.replicheck.testkit.internal.report.FailureReport;
import dev.replicheck.testkit.internal.report.TestFailure;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Reach;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The search of one test: saved plans, then seeds or a sweep, and an investigation of each new failure.
 *
 * <p>It runs nothing itself. A caller runs {@link #pending()} and hands the outcome to {@link #judge}, until nothing is
 * pending; {@link #run} does that for a plain function.
 */
public final class Search {
    /** A run that is wanted, and its name. */
    public record Attempt(String label, RunSpec spec) {}

    /** One passing seed in this many is run twice. */
    private static final int SAMPLE = 50;

    private final Investigation.Context context;
    private final TestId test;
    private final Settings settings;
    private final SearchListener listener;
    private final TestFiles files;
    private final Series series;
    private final Deque<SavedPlan> savedPlans;
    private final Stopwatch stopwatch = new Stopwatch();
    private final Reach reach = new Reach();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, Long> failedSeeds = new TreeMap<>();
    private @Nullable Sweep sweep;
    private Move.@Nullable Again pending;
    private int keptPlans;
    private boolean onlyPlans;
    private boolean anyRanToTheEnd;

    /** @throws PlanMismatch if a plan that must run cannot be read */
    public Search(TestId test, Settings settings, OptionalInt declaredSeeds, SearchListener listener) {
        this.test = test;
        this.settings = settings;
        this.listener = listener;
        context = new Investigation.Context(test, settings, listener);
        files = new TestFiles(test, settings);
        series = new Series(test, settings, declaredSeeds);
        savedPlans = new ArrayDeque<>(SavedPlan.of(test, settings, files));
        onlyPlans = settings.has(Settings.REPLAY);
        pending = nextStart();
        if (pending == null) {
            listener.finished(result());
        }
    }

    /** Searches a plain function, on this thread. */
    public static SearchResult run(TestId test, Settings settings, SearchListener listener, Trial.Body body) {
        RunLog.becomeProviderIfThereIsNone();
        Search search = new Search(test, settings, OptionalInt.empty(), listener);
        for (Attempt attempt = search.pending(); attempt != null; attempt = search.pending()) {
            search.judge(new Trial(attempt.spec(), settings).run(body));
        }
        return search.result();
    }

    /** The run that comes next, or null when the search is over. */
    public @Nullable Attempt pending() {
        return pending == null ? null : new Attempt(pending.label(), pending.spec());
    }

    /** Takes the outcome of the pending run. Returns a finding if this is the run that should fail. */
    public @Nullable Finding judge(Outcome outcome) {
        Move move = outcome.pasted()
                ? afterPastedPlan(outcome)
                : requireNonNull(pending).then().apply(outcome);
        if (move instanceof Move.Again again) {
            pending = again;
            return null;
        }
        Finding finding = move instanceof Move.Found found ? found.finding() : null;
        if (finding != null) {
            keep(finding);
        }
        boolean stop = listener.wantsToStop()
                || (finding != null && !settings.find(Settings.KEEP_GOING).orElse(false));
        pending = stop ? null : nextStart();
        if (pending == null && !stop && findings.isEmpty()) {
            finding = reportCoverage(outcome);
            if (finding != null) {
                keep(finding);
            }
        }
        if (pending == null) {
            listener.finished(result());
        }
        return finding;
    }

    /** Ends the search early, because something outside the run failed. */
    public void abandon() {
        if (pending != null) {
            pending = null;
            listener.finished(result());
        }
    }

    public SearchResult result() {
        return new SearchResult(
                test, series.taken(), Duration.ofNanos(stopwatch.nanos()), List.copyOf(findings), failedSeeds, reach);
    }

    private Move.@Nullable Again nextStart() {
        SavedPlan saved = savedPlans.poll();
        if (saved != null) {
            RunSpec spec = RunSpec.replaying(saved.plan());
            return new Move.Again(
                    saved.label(),
                    saved.role() == SavedPlan.Role.KEPT ? spec : spec.recorded(),
                    outcome -> afterSavedPlan(saved, outcome));
        }
        if (onlyPlans) {
            return null;
        }
        if (sweep != null) {
            Sweep current = sweep;
            RunSpec spec = current.next();
            return spec == null
                    ? null
                    : new Move.Again(current.label(), spec, outcome -> {
                        current.heard(outcome);
                        return afterFirstRun(outcome, false);
                    });
        }
        OptionalLong seed = series.next(stopwatch.nanos());
        if (seed.isEmpty()) {
            return null;
        }
        Plan plan = Plan.of(seed.getAsLong());
        RunSpec spec = RunSpec.generating(settings.strategy() == Settings.Strategy.CALM ? plan.calm() : plan);
        return new Move.Again(
                "seed " + Seeds.format(plan.seed()), settings.onLoopback() ? spec.recorded() : spec, this::afterSeed);
    }

    private Move afterSeed(Outcome outcome) {
        listener.seedRan(test, outcome.spec().plan().seed(), outcome.identity());
        if (outcome.failure() == null && outcome.skip() == null && outcome.sweepCases() != null) {
            sweep = new Sweep(outcome.spec().plan(), outcome.sweepCases());
        }
        return afterFirstRun(outcome, series.taken() % SAMPLE == 1 && !settings.onLoopback());
    }

    private Move afterFirstRun(Outcome outcome, boolean runTwice) {
        reach.addAll(outcome.reach());
        anyRanToTheEnd |= outcome.skip() == null;
        String identity = outcome.identity();
        if (identity != null) {
            return isNew(identity) ? investigate(outcome).ofSeed() : Move.ON;
        }
        if (!runTwice) {
            return Move.ON;
        }
        return new Move.Again(
                "seed " + Seeds.format(outcome.spec().plan().seed()) + " again",
                outcome.spec(),
                again -> again.agreesWith(outcome) || !isNew(Finding.NONDETERMINISM)
                        ? Move.ON
                        : investigate(outcome).ofDisagreement(outcome.spec()));
    }

    private Move afterSavedPlan(SavedPlan saved, Outcome outcome) {
        Failure failure = outcome.failure();
        if (saved.role() == SavedPlan.Role.LAST_FAILURE
                && (failure == null || failure.cause() instanceof PlanMismatch)) {
            SavedPlan.forget(saved.file());
            return Move.ON;
        }
        keptPlans += saved.role() == SavedPlan.Role.KEPT ? 1 : 0;
        if (saved.role() == SavedPlan.Role.KEPT && failure != null && failure.repeatable()) {
            try {
                files.rememberAsLastFailure(saved.file());
            } catch (IOException e) {
                listener.say(test.shortName() + ": cannot write " + files.lastFailure() + ": " + e);
            }
        }
        return afterPlan(outcome, saved.label(), saved.file());
    }

    private Move afterPastedPlan(Outcome outcome) {
        onlyPlans = true;
        savedPlans.clear();
        return afterPlan(outcome, "The plan in the test", null);
    }

    private Move afterPlan(Outcome outcome, String label, @Nullable Path file) {
        if (outcome.failure() != null) {
            return investigate(outcome).ofPlan(label, file);
        }
        int planned = outcome.spec().plan().steps().size();
        if (outcome.skip() == null && outcome.steps().size() < planned) {
            listener.say(test.shortName() + ": " + label + " passed, but only "
                    + outcome.steps().size() + " of its " + FailureReport.count(planned, "step")
                    + " ran. The others' moments never came, or their targets were gone.");
        }
        if (outcome.skip() == null && !outcome.unused().isEmpty()) {
            listener.say(test.shortName() + ": " + label + " passed, but the run had no use for "
                    + String.join(", ", outcome.unused()) + ". Was something renamed?");
        }
        return Move.ON;
    }

    private void keep(Finding finding) {
        findings.add(finding);
        listener.found(test, finding);
    }

    private boolean isNew(String identity) {
        return failedSeeds.merge(identity, 1L, Long::sum) == 1;
    }

    private Investigation investigate(Outcome outcome) {
        return new Investigation(
                context, files.forFinding(findings.size() + 1), outcome, series.taken(), stopwatch.nanos());
    }

    private @Nullable Finding reportCoverage(Outcome last) {
        if (!anyRanToTheEnd) {
            return null;
        }
        String runs = sweep != null ? sweep.summary() : FailureReport.count(series.taken(), "seed");
        String all = keptPlans == 0 ? runs : FailureReport.count(keptPlans, "kept plan") + ", " + runs;
        Settings.Detail detail = settings.find(Settings.COVERAGE).orElse(Settings.Detail.BRIEF);
        if (detail == Settings.Detail.FULL) {
            listener.say(CoverageReport.full(test, all, reach));
        } else if (detail == Settings.Detail.BRIEF
                && !(reach.of(Reach.Kind.ACTION).isEmpty()
                        && reach.of(Reach.Kind.FAULT).isEmpty())) {
            listener.say(CoverageReport.brief(test, all, reach));
        }
        String gap = sweep != null ? sweep.gap() : null;
        gap = gap == null && series.isWhole() ? CoverageReport.gap(runs, reach) : gap;
        return gap == null
                ? null
                : new Finding(
                        Finding.COVERAGE,
                        series.taken(),
                        Duration.ofNanos(stopwatch.nanos()),
                        0,
                        last.spec().plan(),
                        null,
                        null,
                        new TestFailure(gap, null));
    }
}
