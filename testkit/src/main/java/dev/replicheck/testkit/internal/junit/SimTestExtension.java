package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.internal.build.Libraries;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.AnnotationSupport;

/** What stands behind {@code @SimTest}. */
public final class SimTestExtension implements TestTemplateInvocationContextProvider, ExecutionCondition {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimTest.class);
    }

    /** A shard may hold none of a short series. */
    @Override
    public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
        return true;
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Optional<String> file = context.getConfigurationParameter(Settings.PREFIX + Settings.REPLAY.name())
                .filter(it -> !it.isBlank());
        if (file.isEmpty()) {
            return ConditionEvaluationResult.enabled(null);
        }
        String owner;
        try {
            owner = PlanFile.read(Path.of(file.get().strip())).test();
        } catch (PlanMismatch | InvalidPathException unreadable) {
            return ConditionEvaluationResult.enabled("the test fails with the reason");
        }
        return owner.equals(testId(context).name()) || mayHaveBeenRenamed(owner, testId(context))
                ? ConditionEvaluationResult.enabled(null)
                : ConditionEvaluationResult.disabled("replicheck.replay names a plan of " + owner);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Libraries.check();
        if (context.getExecutionMode() == ExecutionMode.CONCURRENT
                && context.getConfigurationParameter("junit.jupiter.execution.parallel.enabled", Boolean::valueOf)
                        .orElse(false)) {
            Libraries.checkForConcurrentTests();
        }
        refuseSharedInstances(context);
        SimTest declared = AnnotationSupport.findAnnotation(context.getTestMethod(), SimTest.class)
                .orElseThrow();
        if (declared.seeds() < 1) {
            throw new ExtensionConfigurationException("@SimTest(seeds) must be 1 or more, but is " + declared.seeds());
        }
        Settings settings = settings(context, declared);
        SessionSetUp.Launch launch = SessionSetUp.Launch.current();
        SearchListener listener = launch.listener();
        if (settings.find(Settings.THREADS).orElse(1) > 1 && launch.said().add(Settings.THREADS.name())) {
            listener.say("replicheck.threads applies to soaks. In a build each test runs its seeds in turn;"
                    + " JUnit's parallel mode runs different tests side by side.");
        }
        Search search = new Search(testId(context), settings, OptionalInt.of(declared.seeds()), listener);
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new Invocations(search, settings), Spliterator.ORDERED), false);
    }

    private static Settings settings(ExtensionContext context, SimTest declared) {
        Set<String> keys = new TreeSet<>();
        Settings.KEYS.forEach(key -> keys.add(Settings.PREFIX + key.name()));
        keys.addAll(SessionSetUp.Launch.current().keys());
        Map<String, String> properties = new TreeMap<>();
        keys.forEach(key -> context.getConfigurationParameter(key).ifPresent(value -> properties.put(key, value)));
        Settings settings = Settings.of(properties);
        return settings.has(Settings.SEED) || settings.has(Settings.REPLAY)
                ? settings
                : settings.with(Settings.SEED, declared.seed()).with(Settings.REPLAY, declared.replay());
    }

    private static TestId testId(ExtensionContext context) {
        return new TestId(
                context.getRequiredTestClass(), context.getRequiredTestMethod().getName());
    }

    /** If every test skipped a plan whose own was renamed, the build would pass without a word. */
    private static boolean mayHaveBeenRenamed(String owner, TestId test) {
        return (owner.startsWith(test.type().getName() + "#") || owner.endsWith("#" + test.method()))
                && !TestId.exists(owner);
    }

    private static void refuseSharedInstances(ExtensionContext context) {
        for (ExtensionContext level = context;
                level != null;
                level = level.getParent().orElse(null)) {
            if (level.getTestMethod().isEmpty()
                    && level.getTestInstanceLifecycle().orElse(null) == TestInstance.Lifecycle.PER_CLASS) {
                throw new ExtensionConfigurationException(
                        level.getRequiredTestClass().getSimpleName()
                                + " has the lifecycle PER_CLASS, so its fields would carry state from one seed to the next and no"
                                + " failure could be replayed. @SimTest needs @TestInstance(PER_METHOD).");
            }
        }
    }
}
