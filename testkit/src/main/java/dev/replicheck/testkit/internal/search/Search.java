package dev.replicheck.testkit.internal.search;

import static dev.replicheck.testkit.internal.report.Words.count;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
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
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Failure;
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
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The search of one test: saved plans, then seeds or a sweep, and an investigation of each new failure. It judges
 * outcomes, and decides which {@link Proposer} has the word. An {@link SearchExecutor} does the running.
 */
public final class Search {
    /** One passing seed in this many is run twice. */
    private static final int SAMPLE = 50;

    /** In a share of a series, fewer seeds than this may all be skipped by chance. */
    private static final int SURELY_ALL_SKIPPED = 20;

    /** A second run of a seed that passed, and what the first did. */
    private record Rerun(Attempt attempt, Outcome.Fingerprint expected) {}

    private final TestId test;
    private final Settings settings;
    private final SearchListener listener;
    private final TestFiles files;
    private final OptionalInt declaredSeeds;
    private final Deque<SavedPlan> savedPlans;
    private final Stopwatch stopwatch = new Stopwatch();
    private final Coverage coverage = new Coverage();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, Long> failedSeeds = new TreeMap<>();
    private SeedSeries series;
    private @Nullable Sweep sweep;
    private @Nullable Rerun rerun;
    private @Nullable Investigation investigation;
    private @Nullable Throwable skipByChance;
    private long passedSeeds;
    private int keptPlans;
    private boolean onlyPlans;
    private boolean freshClasses;
    private boolean anyRanToTheEnd;
    private boolean over;

    /** @throws PlanMismatch if a plan that must run cannot be read */
    public Search(TestId test, Settings settings, OptionalInt declaredSeeds, SearchListener listener) {
        this.test = test;
        this.settings = settings;
        this.listener = listener;
        this.declaredSeeds = declaredSeeds;
        files = new TestFiles(test, settings);
        freshClasses = settings.find(Settings.CLASSES).orElse(null) == Settings.Loading.FRESH;
        series = new SeedSeries(test, settings, declaredSeeds, stopwatch, listener::note);
        savedPlans = new ArrayDeque<>(SavedPlan.of(test, settings, files));
        onlyPlans = settings.has(Settings.REPLAY);
        if (propose(1).isEmpty()) {
            end();
        }
    }

    /** Searches a plain function. */
    public static SearchResult run(TestId test, Settings settings, SearchListener listener, Trial.Body body) {
        RunLog.becomeProviderIfThereIsNone();
        Search search = new Search(test, settings, OptionalInt.empty(), listener);
        int threads = settings.find(Settings.THREADS).orElse(1);
        new SearchExecutor(search, settings, job -> job.finish(job.trial().run(body))).runOnThreads(() -> threads);
        return search.result();
    }

    public boolean isOver() {
        return over;
    }

    /** Whether seeds ran and were all that the test will get, so that what they missed was really missed. */
    public boolean ranWholeSeries() {
        return anyRanToTheEnd && series.isWhole() && !listener.wantsToStop();
    }

    public SearchResult result() {
        return new SearchResult(series.taken(), elapsed(), List.copyOf(findings), failedSeeds, coverage);
    }

    /** As {@link Proposer#propose}. */
    List<Attempt> propose(int most) {
        List<Attempt> attempts = nextAttempts(most);
        return !freshClasses
                ? attempts
                : attempts.stream()
                        .map(it -> new Attempt(it.label(), it.spec().afresh()))
                        .toList();
    }

    private List<Attempt> nextAttempts(int most) {
        if (investigation != null) {
            return investigation.propose(most);
        }
        if (!savedPlans.isEmpty() && !over) {
            return List.of(savedPlans.element().attempt());
        }
        if (onlyPlans || over) {
            return List.of();
        }
        List<Attempt> batch = new ArrayList<>();
        if (rerun != null) {
            batch.add(rerun.attempt());
        }
        batch.addAll((sweep != null ? sweep : series).propose(most - batch.size()));
        return batch;
    }

    /** Takes the outcome of the first run proposed. Returns a finding if this is the run that should fail. */
    @Nullable
    Finding judge(Outcome outcome) {
        if (investigation != null) {
            investigation.heard(outcome);
            if (investigation.onlyReuseDiffers() && !freshClasses) {
                startOverWithFreshClasses();
            }
        } else if (outcome.pasted()) {
            onlyPlans = true;
            savedPlans.clear();
            mentionAnotherJdk("The plan in the test", outcome);
            afterPlan(outcome, "The plan in the test", null);
        } else if (!savedPlans.isEmpty()) {
            afterSavedPlan(savedPlans.remove(), outcome);
        } else if (rerun != null) {
            afterRerun(rerun, outcome);
        } else if (sweep != null) {
            sweep.heard(outcome);
            afterFirstRun(outcome);
        } else if (!series.doubts(outcome)) {
            afterSeed(outcome);
        }
        if (investigation != null && investigation.finding() == null) {
            return null;
        }
        Finding finding = closeInvestigation();
        Failure failure = outcome.failure();
        boolean stop = listener.wantsToStop()
                || (failure != null && failure.endsTheSearch())
                || (finding != null && !settings.find(Settings.KEEP_GOING).orElse(false));
        if (stop || propose(1).isEmpty()) {
            if (!stop && findings.isEmpty()) {
                finding = keep(checkThatPassingMeansSomething(outcome.spec().plan()));
            }
            end();
        }
        return finding;
    }

    /** Ends the search early, because something outside the runs failed. A failure in hand still becomes a finding. */
    void abandon() {
        if (investigation != null) {
            investigation.cutShort("the test could not be run again.");
            closeInvestigation();
        }
        if (!over) {
            end();
        }
    }

    /** Says at once what would otherwise be thrown, for a run whose thread will never get that far. */
    void sayLastFinding() {
        if (!findings.isEmpty()) {
            listener.say(test.shortName() + " has failed, but its thread cannot be stopped.\n"
                    + findings.get(findings.size() - 1).error().getMessage());
        }
    }

    /** What passed with reused classes proves nothing, and what failed may not be a bug. */
    private void startOverWithFreshClasses() {
        listener.say(
                test.shortName() + ": a program keeps state from one run to the next, so the search starts over and"
                        + " loads its classes for each run, which is slower. replicheck.classes=fresh does so from the start.");
        freshClasses = true;
        investigation = null;
        sweep = null;
        passedSeeds = 0;
        keptPlans = 0;
        failedSeeds.keySet().retainAll(findings.stream().map(Finding::identity).toList());
        series = new SeedSeries(test, settings, declaredSeeds, stopwatch, listener::note);
        savedPlans.clear();
        SavedPlan.of(test, settings, files).stream()
                .filter(saved -> saved.role() != SavedPlan.Role.LAST_FAILURE)
                .forEach(savedPlans::add);
    }

    private void afterSeed(Outcome outcome) {
        if (outcome.skip() == null || outcome.skipBasis() != Outcome.SkipBasis.NO_SIMULATION || series.taken() > 0) {
            listener.seedRan(test, outcome.spec().plan().seed(), outcome.identity());
        } else {
            // The test gave up before it looked at its simulation, so no other seed would fare better.
            onlyPlans = true;
        }
        series.heard(outcome);
        afterFirstRun(outcome);
        if (!outcome.passed()) {
            return;
        }
        if (outcome.sweepCases() != null) {
            sweep = new Sweep(outcome.spec().plan(), outcome.sweepCases());
        }
        passedSeeds++;
        // Fresh classes cost dozens of runs, so their samples thin out. The first seed may have had them anyway.
        boolean afresh = outcome.ranPrograms()
                && (passedSeeds == 2 || (passedSeeds % SAMPLE == 1 && Long.bitCount(passedSeeds / SAMPLE) == 1));
        if ((afresh || passedSeeds % SAMPLE == 1) && !settings.onLoopback()) {
            String label = (outcome.spec().route() == null
                            ? "seed " + Seeds.format(outcome.spec().plan().seed())
                            : "guided run " + series.taken())
                    + " again";
            rerun = new Rerun(
                    new Attempt(label, afresh ? outcome.spec().afresh() : outcome.spec()), outcome.fingerprint());
        }
    }

    private void afterFirstRun(Outcome outcome) {
        coverage.addAll(outcome.coverage());
        anyRanToTheEnd |= outcome.skip() == null;
        if (outcome.skip() != null && outcome.skipBasis() == Outcome.SkipBasis.THE_RUN) {
            skipByChance = outcome.skip();
        }
        String identity = outcome.identity();
        if (identity != null && isNew(identity)) {
            investigation = Investigation.ofSeed(context(), outcome);
        }
    }

    private void afterRerun(Rerun done, Outcome outcome) {
        rerun = null;
        Failure failure = outcome.failure();
        if (failure != null && failure.endsTheSearch()) {
            investigation = Investigation.ofSeed(context(), outcome);
        } else if (!outcome.fingerprint().equals(done.expected()) && isNew(Finding.NONDETERMINISM)) {
            investigation = Investigation.ofDisagreement(context(), outcome);
        }
    }

    private void afterSavedPlan(SavedPlan saved, Outcome outcome) {
        Failure failure = outcome.failure();
        mentionAnotherJdk(saved.label(), outcome);
        if (saved.role() == SavedPlan.Role.LAST_FAILURE && (failure == null || failure.isPlanMismatch())) {
            // A run that was skipped says nothing about the failure.
            if (outcome.skip() == null) {
                SavedPlan.forget(saved.file());
            }
            return;
        }
        keptPlans += saved.role() == SavedPlan.Role.KEPT ? 1 : 0;
        if (saved.role() == SavedPlan.Role.KEPT && failure != null && failure.repeatable()) {
            try {
                files.rememberAsLastFailure(saved.file());
            } catch (IOException e) {
                listener.say(test.shortName() + ": cannot write " + files.lastFailure() + ": " + e);
            }
        }
        afterPlan(outcome, saved.label(), saved.file());
    }

    private void mentionAnotherJdk(String label, Outcome outcome) {
        int recorded = outcome.spec().plan().jdk();
        int here = Runtime.version().feature();
        if (recorded != 0 && recorded != here) {
            listener.say(test.shortName() + ": " + label + " was made on JDK " + recorded + ", and this is JDK " + here
                    + ". Programs run the JDK's own code, so its steps may lead elsewhere here.");
        }
    }

    private void afterPlan(Outcome outcome, String label, @Nullable Path file) {
        if (outcome.failure() != null) {
            investigation = Investigation.ofPlan(context(), outcome, label, file);
            return;
        }
        int planned = outcome.spec().plan().steps().size();
        if (outcome.skip() == null && outcome.steps().size() < planned) {
            listener.say(test.shortName() + ": " + label + " passed, but only "
                    + outcome.steps().size() + " of its " + count(planned, "step")
                    + " ran. The others' moments never came, or their targets were gone.");
        }
        if (outcome.skip() == null && !outcome.unused().isEmpty()) {
            listener.say(test.shortName() + ": " + label + " passed, but the run had no use for "
                    + String.join(", ", outcome.unused()) + ". Was something renamed?");
        }
    }

    private @Nullable Finding checkThatPassingMeansSomething(Plan last) {
        if (!anyRanToTheEnd) {
            if (skipByChance == null || !(series.isWhole() || series.taken() >= SURELY_ALL_SKIPPED)) {
                return null;
            }
            String report = "Nothing was checked, since an assumption skipped every seed (" + series.taken() + "): "
                    + skipByChance.getMessage()
                    + "\nAn assumption about the environment goes before the test's first use of the simulation."
                    + "\n\nReplay the seed:  " + FailureReport.seedCommand(test, settings, last.seed());
            return gap(Finding.ALL_SKIPPED, last, new TestFailure(report, skipByChance));
        }
        String runs = sweep != null ? sweep.summary() : count(series.taken(), "seed");
        String all = keptPlans == 0 ? runs : count(keptPlans, "kept plan") + ", " + runs;
        Settings.Detail detail = settings.find(Settings.COVERAGE).orElse(Settings.Detail.BRIEF);
        if (detail == Settings.Detail.FULL) {
            listener.say(CoverageReport.full(test, all, coverage));
        } else if (detail == Settings.Detail.BRIEF
                && !(coverage.of(Coverage.Kind.ACTION).isEmpty()
                        && coverage.of(Coverage.Kind.FAULT).isEmpty())) {
            listener.say(CoverageReport.brief(test, all, coverage));
        }
        String gap = sweep != null ? sweep.gap() : null;
        gap = gap == null && series.isWhole() ? CoverageReport.gap(runs, coverage) : gap;
        return gap == null ? null : gap(Finding.COVERAGE, last, new TestFailure(gap, null));
    }

    private Finding gap(String identity, Plan last, AssertionError error) {
        return new Finding(identity, series.taken(), elapsed(), 0, last, null, null, error);
    }

    private @Nullable Finding closeInvestigation() {
        Finding finding = investigation == null ? null : requireNonNull(investigation.finding());
        investigation = null;
        return keep(finding);
    }

    private @Nullable Finding keep(@Nullable Finding finding) {
        if (finding != null) {
            findings.add(finding);
            listener.found(test, finding);
        }
        return finding;
    }

    private void end() {
        over = true;
        series.end();
        listener.finished(result());
    }

    private boolean isNew(String identity) {
        return failedSeeds.merge(identity, 1L, Long::sum) == 1;
    }

    private Investigation.Context context() {
        return new Investigation.Context(
                test, settings, listener, files.forFinding(findings.size() + 1), series.taken(), elapsed());
    }

    private Duration elapsed() {
        return Duration.ofNanos(stopwatch.nanos());
    }
}
