package dev.replicheck.ci.mutate;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.replicheck.testkit.SimTest;
import java.lang.reflect.Method;
import java.util.UUID;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.pitest.testapi.AbstractTestUnit;
import org.pitest.testapi.Description;
import org.pitest.testapi.ResultCollector;

/** One test method, on one seed, or two if it asks for many, and without shrinking. */
final class SpecUnit extends AbstractTestUnit {
    private static final Launcher LAUNCHER = LauncherFactory.openSession().getLauncher();

    private final Method method;

    SpecUnit(Method method) {
        super(new Description(method.getName(), method.getDeclaringClass()));
        this.method = method;
    }

    @Override
    public void execute(ResultCollector results) {
        results.notifyStart(getDescription());
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LAUNCHER.execute(request(), listener);
        listener.getSummary().getFailures().stream()
                .findFirst()
                .ifPresentOrElse(
                        failure -> results.notifyEnd(getDescription(), failure.getException()),
                        () -> results.notifyEnd(getDescription()));
    }

    private LauncherDiscoveryRequest request() {
        SimTest spec = method.getAnnotation(SimTest.class);
        int seeds = spec != null && spec.seeds() > 20 ? 2 : 1;
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(method.getDeclaringClass(), method))
                .filters(EngineFilter.includeEngines(
                        method.isAnnotationPresent(net.jqwik.api.Property.class) ? "jqwik" : "junit-jupiter"))
                .enableImplicitConfigurationParameters(false)
                .configurationParameter("replicheck.seeds", Integer.toString(1 + seeds))
                // A part of a series is not held to its sometimes() checks, which so few seeds would miss.
                .configurationParameter("replicheck.skip", "1")
                .configurationParameter("replicheck.shrink", "0")
                .configurationParameter("replicheck.threads", "1")
                // PIT has a time-out of its own, and ends the JVM of a thread that is stuck.
                .configurationParameter("replicheck.stuckAfter", "off")
                .configurationParameter("replicheck.coverage", "off")
                // Or one mutant's failing plan would be replayed against the next.
                .configurationParameter("replicheck.output", "runs/" + UUID.randomUUID())
                .configurationParameter("jqwik.reporting.onlyfailures", "true")
                .configurationParameter("jqwik.failures.after.default", "RANDOM_SEED")
                .configurationParameter("jqwik.shrinking.default", "OFF")
                .build();
    }
}
