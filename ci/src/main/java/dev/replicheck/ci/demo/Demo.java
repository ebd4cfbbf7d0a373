package dev.replicheck.ci.demo;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.junit.SessionSetUp;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Behind {@code ci/demo}: runs two real specs through JUnit, one that must pass and one that must fail. */
public final class Demo implements SearchListener, TestExecutionListener {
    private static final String GAME = "dev.replicheck.specs.bazaar.ConservationTest";
    private static final String BUGS = "dev.replicheck.specs.zoo.ZooExhibits";
    private static final int SEEDS = 50;

    private final List<Throwable> failures = new ArrayList<>();
    private @Nullable SearchResult result;
    private int seeds;

    private Demo() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        System.exit(showThatTheGameHolds() && showABug() ? 0 : 1);
    }

    private static boolean showThatTheGameHolds() throws IOException, ClassNotFoundException {
        System.out.println("""
                1. Players loot, give and trade on phones, while their bags are handed between workers
                   and the network loses packets, partitions and resets. No item may be made or lost.
                """);
        Demo run = launch(GAME, "itemsAreConservedAcrossHandoversAndReconnects");
        SearchResult result = run.result;
        if (result == null || !run.failures.isEmpty()) {
            System.out.println("\n\nThe sample game should have passed.");
            run.failures.forEach(failure -> failure.printStackTrace(System.out));
            return false;
        }
        System.out.printf(
                Locale.ROOT,
                "%n   %d seeds passed in %.1f s, with %,d actions and %,d faults.%n%n",
                result.seeds(),
                result.elapsed().toMillis() / 1000.0,
                result.coverage().total(Coverage.Kind.ACTION),
                result.coverage().total(Coverage.Kind.FAULT));
        return true;
    }

    private static boolean showABug() throws IOException, ClassNotFoundException {
        System.out.println("""
                2. Now a trade with a bug: it credits the buyer at once and debits the seller on a later tick.
                   It passes on a calm network. This failure is on purpose.
                """);
        Demo run = launch(BUGS, "tradesConserveOre");
        SearchResult result = run.result;
        if (result == null
                || result.findings().isEmpty()
                || result.findings().get(0).timeline() == null) {
            System.out.println("\n\nThe bug should have been found and shrunk.");
            run.failures.forEach(failure -> failure.printStackTrace(System.out));
            return false;
        }
        Finding finding = result.findings().get(0);
        System.out.println("\n\n" + String.valueOf(finding.error().getMessage()).indent(3));
        System.out.println(
                "Both went as they should. Open the timeline of the failure in a browser:\n" + finding.timeline());
        return true;
    }

    private static Demo launch(String testClass, String method) throws IOException, ClassNotFoundException {
        Demo run = new Demo();
        System.out.print("   ");
        try (LauncherSession session = LauncherFactory.openSession()) {
            // Each showing searches afresh, and does not start from the failure of the one before.
            Files.deleteIfExists(
                    new TestFiles(new TestId(Class.forName(testClass), method), Settings.DEFAULTS).lastFailure());
            SessionSetUp.listen(session, run);
            session.getLauncher()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .filters(EngineFilter.includeEngines("junit-jupiter"))
                                    .selectors(selectMethod(testClass, method, Simulation.class.getName()))
                                    .configurationParameter(
                                            Settings.PREFIX + Settings.SEEDS.name(), String.valueOf(SEEDS))
                                    .build(),
                            run);
        }
        return run;
    }

    @Override
    public void seedRan(TestId test, long seed, @Nullable String failure) {
        seeds++;
        if (failure != null) {
            System.out.print((seeds > 1 ? " " : "") + "Seed " + seeds + " of " + SEEDS + " fails. Shrinking it...");
        } else {
            System.out.print('.');
        }
        System.out.flush();
    }

    @Override
    public void finished(SearchResult finished) {
        result = finished;
    }

    @Override
    public void say(String line) {}

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult ending) {
        if (ending.getStatus() == TestExecutionResult.Status.FAILED) {
            ending.getThrowable().ifPresent(failures::add);
        }
    }
}
