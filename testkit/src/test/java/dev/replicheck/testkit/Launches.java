package dev.replicheck.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.junit.SessionSetUp;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Launches test classes as a build tool would, and keeps what JUnit reported. */
final class Launches implements TestExecutionListener, SearchListener {
    /** A test class that runs only when launched from here, since it may fail on purpose. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @ExtendWith(OnlyWhenLaunched.class)
    @interface Fixture {}

    static final class OnlyWhenLaunched implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return context.getConfigurationParameter("launched.fixture").isPresent()
                    ? ConditionEvaluationResult.enabled(null)
                    : ConditionEvaluationResult.disabled("a fixture of another test");
        }
    }

    record Ended(String id, String name, TestExecutionResult.Status status, Throwable thrown) {}

    final List<Ended> ended = new ArrayList<>();
    final List<String> skipped = new ArrayList<>();
    final List<String> said = new ArrayList<>();
    final List<SearchResult> results = new ArrayList<>();

    static Launches of(DiscoverySelector selector, Path output, String settings) {
        Launches launch = new Launches();
        try (LauncherSession session = LauncherFactory.openSession()) {
            SessionSetUp.listen(session, launch);
            session.getLauncher()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .filters(EngineFilter.includeEngines("junit-jupiter"))
                                    .selectors(selector)
                                    .configurationParameters(Searches.properties(settings))
                                    .configurationParameter("launched.fixture", "true")
                                    .configurationParameter("replicheck.output", output.toString())
                                    .enableImplicitConfigurationParameters(false)
                                    .build(),
                            launch);
        }
        return launch;
    }

    List<Ended> with(TestExecutionResult.Status status) {
        return ended.stream().filter(it -> it.status() == status).toList();
    }

    Ended onlyFailure() {
        assertThat(with(TestExecutionResult.Status.FAILED)).hasSize(1);
        return with(TestExecutionResult.Status.FAILED).get(0);
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            ended.add(new Ended(
                    test.getUniqueId(),
                    test.getDisplayName(),
                    result.getStatus(),
                    result.getThrowable().orElse(null)));
        }
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier test, String reason) {
        skipped.add(reason);
    }

    @Override
    public synchronized void finished(SearchResult result) {
        results.add(result);
    }

    @Override
    public synchronized void say(String line) {
        said.add(line);
    }
}
