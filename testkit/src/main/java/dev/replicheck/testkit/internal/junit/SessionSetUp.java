package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.SearchListener;
import org.junit.platform.engine.support.store.Namespace;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/** Runs before any test class is loaded, and is where a tool that launches tests attaches its listener. */
public final class SessionSetUp implements LauncherSessionListener {
    static final String NAMESPACE = "dev.replicheck";
    static final String LISTENER = "listener";
    static final String KEYS = "keys";

    /** Has every {@code @SimTest} that the session runs report to the listener. */
    public static void listen(LauncherSession session, SearchListener listener) {
        session.getStore().put(Namespace.create(NAMESPACE), LISTENER, listener);
    }

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        RunLog.becomeProviderIfThereIsNone();
        session.getLauncher().registerTestExecutionListeners(new TestExecutionListener() {
            @Override
            public void testPlanExecutionStarted(TestPlan plan) {
                // An extension can look a key up but cannot list them, and so could not notice a misspelt one.
                String[] keys = plan.getConfigurationParameters().keySet().stream()
                        .filter(key -> key.startsWith(Settings.PREFIX))
                        .toArray(String[]::new);
                session.getStore().put(Namespace.create(NAMESPACE), KEYS, keys);
            }
        });
    }
}
