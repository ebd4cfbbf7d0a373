package dev.replicheck.specs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.testkit.Simulation;
import java.nio.file.Path;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs a spec that is meant to fail, as a build would. Such specs sit in nested classes, which builds skip. */
public final class FailingSpec {
    private FailingSpec() {}

    public static Throwable failureOf(Path output, Class<?> spec, String method) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectMethod(spec, method, Simulation.class))
                                .configurationParameter("replicheck.output", output.toString())
                                .enableImplicitConfigurationParameters(false)
                                .build(),
                        listener);
        assertThat(listener.getSummary().getFailures()).hasSize(1);
        return listener.getSummary().getFailures().get(0).getException();
    }
}
