package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.internal.build.Libraries;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.lang.reflect.Method;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.opentest4j.TestAbortedException;

/** What stands behind {@code @SimTest}. */
public final class SimTestExtension implements TestTemplateInvocationContextProvider, ExecutionCondition {
    private static final Pattern CLASS_INVOCATION = Pattern.compile("\\[class-template-invocation:#(\\d+)]");

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimTest.class);
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Optional<String> file =
                context.getConfigurationParameter(Settings.REPLAY.property()).filter(it -> !it.isBlank());
        if (file.isEmpty()) {
            return ConditionEvaluationResult.enabled(null);
        }
        String owner;
        try {
            owner = PlanFile.read(Path.of(file.get().strip())).test();
        } catch (PlanMismatch | InvalidPathException unreadable) {
            return ConditionEvaluationResult.enabled("the test fails with the reason");
        }
        return testId(context).runsPlanOf(owner) || mayHaveBeenRenamed(owner, testId(context))
                ? ConditionEvaluationResult.enabled(null)
                : ConditionEvaluationResult.disabled("replicheck.replay names a plan of " + owner);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Libraries.check();
        if (context.getExecutionMode() == ExecutionMode.CONCURRENT
                && context.getConfigurationParameter(ThreadPolicy.JUNIT_PARALLEL, Boolean::valueOf)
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
        SearchListener listener = SessionSetUp.Launch.current().listener();
        Search search = new Search(testId(context), settings, OptionalInt.of(declared.seeds()), listener);
        if (search.isOver()) {
            throw new TestAbortedException("This shard has none of the test's seeds.");
        }
        return Stream.of(search).mapMulti((it, junit) -> new Invocations(context, search, settings, junit).runAll());
    }

    private static Settings settings(ExtensionContext context, SimTest declared) {
        Set<String> keys = new TreeSet<>();
        Settings.KEYS.forEach(key -> keys.add(key.property()));
        SessionSetUp.Launch.current().keys().stream()
                .filter(key -> key.startsWith(Settings.PREFIX))
                .forEach(keys::add);
        Map<String, String> properties = new TreeMap<>();
        keys.forEach(key -> context.getConfigurationParameter(key).ifPresent(value -> properties.put(key, value)));
        Settings settings = Settings.of(properties);
        return settings.has(Settings.SEED) || settings.has(Settings.REPLAY)
                ? settings
                : settings.with(Settings.SEED, declared.seed()).with(Settings.REPLAY, declared.replay());
    }

    private static TestId testId(ExtensionContext context) {
        Class<?> type = context.getRequiredTestClass();
        Method method = context.getRequiredTestMethod();
        List<String> variant = new ArrayList<>();
        Class<?> heir = null;
        Class<?> inner = type;
        for (ExtensionContext level = context;
                level.getTestClass().isPresent();
                level = level.getParent().orElseThrow()) {
            Class<?> outer = level.getRequiredTestClass();
            if (outer != inner && outer != inner.getEnclosingClass()) {
                // A nested class that is inherited runs once in each subclass.
                variant.add("in-" + outer.getSimpleName());
                heir = outer;
            }
            inner = outer;
        }
        CLASS_INVOCATION.matcher(context.getUniqueId()).results().forEach(set -> variant.add("set-" + set.group(1)));
        boolean overloaded =
                AnnotationSupport.findAnnotatedMethods(type, SimTest.class, HierarchyTraversalMode.TOP_DOWN).stream()
                        .anyMatch(other -> other.getName().equals(method.getName()) && !other.equals(method));
        if (overloaded) {
            variant.add("with");
            Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName).forEach(variant::add);
        }
        return new TestId(type, method.getName(), String.join("-", variant).replace("[]", "Array"), heir);
    }

    /** If every test skipped a plan whose own was renamed, the build would pass without a word. */
    private static boolean mayHaveBeenRenamed(String owner, TestId test) {
        return (owner.startsWith(test.type().getName() + "#") || (owner + "/").contains("#" + test.method() + "/"))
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
