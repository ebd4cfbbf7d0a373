package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.util.List;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Runs before any test class is loaded, and is where a tool that launches tests attaches its listener. JUnit loads it
 * for every test of the module, so it must touch nothing that an old library may lack.
 */
public final class SessionSetUp implements LauncherSessionListener {
    /**
     * What an extension needs to know of the launch that runs it.
     *
     * @param keys the configuration parameters that were given: an extension can look one up but cannot list them, and
     *     so could not notice a misspelt one
     */
    record Launch(SearchListener listener, List<String> keys) {
        // JUnit has no store for a session before 5.13. Its worker threads descend from the one that launches.
        private static final ThreadLocal<Launch> CURRENT = new InheritableThreadLocal<>() {
            @Override
            protected Launch initialValue() {
                return new Launch(SearchListener.CONSOLE, List.of());
            }
        };

        static Launch current() {
            return CURRENT.get();
        }
    }

    /** Has every {@code @SimTest} that the session runs report to the listener. */
    public static void listen(LauncherSession session, SearchListener listener) {
        session.getLauncher().registerTestExecutionListeners(new TestExecutionListener() {
            private final Launch outer = Launch.current();

            @Override
            public void testPlanExecutionStarted(TestPlan plan) {
                Launch.CURRENT.set(new Launch(
                        listener, List.copyOf(plan.getConfigurationParameters().keySet())));
            }

            @Override
            public void testPlanExecutionFinished(TestPlan plan) {
                Launch.CURRENT.set(outer);
            }
        });
    }

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        RunLog.becomeProviderIfThereIsNone();
        listen(session, SearchListener.CONSOLE);
    }
}
