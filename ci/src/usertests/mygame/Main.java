package mygame;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.testkit.Simulation;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs the spec CLASS METHOD through JUnit, and prints its report if it fails. */
public final class Main {
    public static void main(String[] args) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectMethod("mygame." + args[0], args[1], Simulation.class.getName()))
                                .build(),
                        listener);
        listener.getSummary().getFailures().forEach(it -> System.out.println(it.getException()));
        System.exit(listener.getSummary().getFailures().isEmpty() ? 0 : 1);
    }
}
