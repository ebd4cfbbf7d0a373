package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.internal.junit.Invocations.Verdict;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a whole test in a launch of its own, unseen by the build's listeners. Its {@code @BeforeAll} runs again. */
final class Relaunch implements TestExecutionListener {
    private final NavigableMap<Integer, Verdict> failures = new TreeMap<>();
    private int finished;

    private Relaunch() {}

    /** By the invocation's number. */
    static NavigableMap<Integer, Verdict> failuresOf(ExtensionContext test, Settings settings) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .selectors(DiscoverySelectors.selectUniqueId(test.getUniqueId()));
        for (String key : SessionSetUp.Launch.current().keys()) {
            test.getConfigurationParameter(key).ifPresent(value -> request.configurationParameter(key, value));
        }
        request.configurationParameters(settings.texts()).configurationParameter(ThreadPolicy.JUNIT_PARALLEL, "false");
        Relaunch relaunch = new Relaunch();
        LauncherFactory.create(LauncherConfig.builder()
                        .enableTestExecutionListenerAutoRegistration(false)
                        .enableLauncherSessionListenerAutoRegistration(false)
                        .build())
                .execute(request.build(), relaunch);
        return relaunch.failures;
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        finished++;
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            result.getThrowable().ifPresent(error -> failures.put(finished, new Verdict(test.getDisplayName(), error)));
        }
    }
}
