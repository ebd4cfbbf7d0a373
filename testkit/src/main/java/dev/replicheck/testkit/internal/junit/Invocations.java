package dev.replicheck.testkit.internal.junit;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.util.ExceptionUtils;

/**
 * Feeds a search's runs to JUnit, and sees to it that each finding fails an invocation.
 *
 * <p>JUnit carries out an invocation, with all of its extensions, on the thread that hands it over and before that call
 * returns. So the executor's threads can each hand over their own.
 *
 * <p>When Surefire or an IDE reruns one invocation by its number, JUnit passes over all the others, and a search cannot
 * go on. Such a rerun gets the verdict of the whole test: the one that this JVM reached before, or else that of a new
 * launch. Only a saved plan is run in the invocation itself.
 */
@OutsideSimulation("it remembers verdicts from one launch to the next")
final class Invocations {
    /** Selected numbers are looked for up to here. */
    private static final int HIGHEST_NUMBER = 200_000;

    /** The failed invocations of each test and its settings, by number. Code cannot have been fixed in the same JVM. */
    private static final Map<List<Object>, NavigableMap<Integer, Verdict>> FAILED = new ConcurrentHashMap<>();

    record Verdict(String label, Throwable error) {}

    private final ExtensionContext context;
    private final Search search;
    private final Settings settings;
    private final Consumer<TestTemplateInvocationContext> junit;
    private final SearchExecutor executor;
    private final ThreadPolicy threads;
    private final ThreadPolicy.Place place;
    private final List<Object> key;
    private final NavigableMap<Integer, Verdict> failed = new ConcurrentSkipListMap<>();
    private final UnusedStubs stubs = new UnusedStubs();
    private final AtomicInteger offered = new AtomicInteger();
    private final AtomicInteger taken = new AtomicInteger();
    private volatile boolean passedOver;
    private @Nullable NavigableMap<Integer, Verdict> ofWholeTest;

    Invocations(
            ExtensionContext context, Search search, Settings settings, Consumer<TestTemplateInvocationContext> junit) {
        this.context = context;
        this.search = search;
        this.settings = settings;
        this.junit = junit;
        executor = new SearchExecutor(search, settings, this::run);
        threads = new ThreadPolicy(context, settings, taken::get);
        place = threads.place();
        key = List.of(context.getUniqueId(), settings.texts());
    }

    /** Runs the search to its end. */
    void runAll() {
        if (place == ThreadPolicy.Place.EXECUTOR) {
            executor.runOnThreads(threads::wanted);
        } else {
            executor.runHere();
        }
        if (passedOver) {
            answerRerun();
            return;
        }
        for (Verdict verdict : notYetThrown()) {
            if (!offer(new VerdictInvocation(verdict))) {
                throw ExceptionUtils.throwAsUncheckedException(verdict.error());
            }
        }
        FAILED.compute(key, (test, earlier) -> failed.isEmpty() ? null : failed);
    }

    /** Notes that JUnit is carrying out an invocation. */
    void taken() {
        taken.incrementAndGet();
    }

    void failed(int number, Verdict verdict) {
        failed.put(number, verdict);
    }

    /** What another extension or a constructor did to one run, it would do to each of the rest. */
    void abandon() {
        executor.abandon();
    }

    private void run(SearchExecutor.Job job) {
        RunInvocation invocation = new RunInvocation(this, job, stubs, place == ThreadPolicy.Place.METHODS_ASIDE);
        offered.incrementAndGet();
        junit.accept(invocation);
        if (invocation.wasTaken()) {
            return;
        }
        passedOver = true;
        boolean savedPlan = job.attempt().spec().recording() && !FAILED.containsKey(key);
        if (taken.get() == 0 && (savedPlan || ofWholeTest().isEmpty())) {
            boolean found = false;
            while (!found && offered.get() < HIGHEST_NUMBER) {
                found = offer(invocation);
            }
        }
    }

    /** Findings that were judged outside their own invocation, or whose run never came back. */
    private List<Verdict> notYetThrown() {
        List<Verdict> verdicts = new ArrayList<>();
        List<Finding> findings = search.result().findings();
        for (Finding finding : findings) {
            if (failed.values().stream().noneMatch(verdict -> verdict.error() == finding.error())) {
                verdicts.add(new Verdict(finding.identity(), finding.error()));
            }
        }
        if (findings.isEmpty() && failed.isEmpty() && search.ranWholeSeries()) {
            stubs.neverUsed().ifPresent(error -> verdicts.add(new Verdict("unused stubs", error)));
        }
        return verdicts;
    }

    private void answerRerun() {
        if (!failed.isEmpty() || ofWholeTest().isEmpty()) {
            return;
        }
        NavigableMap<Integer, Verdict> verdicts = ofWholeTest();
        Verdict first = verdicts.firstEntry().getValue();
        while (offered.get() < (failed.isEmpty() ? HIGHEST_NUMBER : verdicts.lastKey())) {
            offer(new VerdictInvocation(verdicts.getOrDefault(offered.get() + 1, first)));
        }
        if (failed.isEmpty()) {
            throw ExceptionUtils.throwAsUncheckedException(first.error());
        }
    }

    private synchronized NavigableMap<Integer, Verdict> ofWholeTest() {
        if (ofWholeTest == null) {
            ofWholeTest = FAILED.get(key);
        }
        if (ofWholeTest == null) {
            ofWholeTest = Relaunch.failuresOf(context, settings);
        }
        return ofWholeTest;
    }

    /** Says whether JUnit took it. */
    private boolean offer(TestTemplateInvocationContext invocation) {
        int before = taken.get();
        offered.incrementAndGet();
        junit.accept(invocation);
        return taken.get() > before;
    }

    /** An invocation that only fails, before any of the user's code can run. */
    private final class VerdictInvocation implements TestTemplateInvocationContext {
        private final Verdict verdict;

        VerdictInvocation(Verdict verdict) {
            this.verdict = verdict;
        }

        @Override
        public String getDisplayName(int number) {
            taken();
            failed(number, verdict);
            return verdict.label();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            TestInstancePreConstructCallback fail = (factory, invocation) -> {
                throw ExceptionUtils.throwAsUncheckedException(verdict.error());
            };
            return List.of(fail);
        }
    }
}
