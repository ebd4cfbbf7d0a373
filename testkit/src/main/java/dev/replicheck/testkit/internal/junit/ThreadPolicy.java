package dev.replicheck.testkit.internal.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedFields;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.AnnotationSupport.findRepeatableAnnotations;

import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Stopwatch;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestInstancePostProcessor;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/** Decides on which threads one test runs, and on how many. */
final class ThreadPolicy {
    /** Where a test's code runs. */
    enum Place {
        /** Whole invocations go to the executor's threads, of which a stuck one can be left behind. */
        EXECUTOR,
        /** Invocations stay on JUnit's thread, but each of their methods gets a thread that can be left behind. */
        METHODS_ASIDE,
        /** All stays on JUnit's thread. */
        JUNIT
    }

    static final String JUNIT_PARALLEL = "junit.jupiter.execution.parallel.enabled";

    private static final String JUNIT_AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";
    private static final int LAST_JDK_THAT_STOPS_THREADS = 19;
    private static final int MOST_BY_DEFAULT = 4;
    private static final long SHORT_TEST = 500 * Times.MILLISECOND;

    private static final List<Class<?>> RUN_BEFORE_A_TEST = List.of(
            BeforeAllCallback.class,
            BeforeEachCallback.class,
            BeforeTestExecutionCallback.class,
            InvocationInterceptor.class,
            TestInstancePostProcessor.class);

    /** By then a seed has run twice, so the heap has grown to what a run needs. */
    private static final int RUNS_ALONE = 3;

    private final ExtensionContext context;
    private final Settings settings;
    private final IntSupplier runsBegun;
    private final List<Class<?>> classes = new ArrayList<>();
    private final Stopwatch stopwatch = new Stopwatch();
    private @Nullable Integer byDefault;

    ThreadPolicy(ExtensionContext context, Settings settings, IntSupplier runsBegun) {
        this.context = context;
        this.settings = settings;
        this.runsBegun = runsBegun;
        for (ExtensionContext level = context;
                level.getTestClass().isPresent();
                level = level.getParent().orElseThrow()) {
            classes.add(level.getRequiredTestClass());
        }
    }

    Place place() {
        if (isOn(JUNIT_PARALLEL)) {
            // JUnit would move an invocation from any other thread into its own pool.
            boolean aside = Runtime.version().feature() > LAST_JDK_THAT_STOPS_THREADS
                    && extensions().noneMatch(ThreadPolicy::mayPrepareThread)
                    && !isOn(JUNIT_AUTODETECTION)
                    && !usesThreadLocals()
                    && !isTiedToThread();
            return aside ? Place.METHODS_ASIDE : Place.JUNIT;
        }
        return settings.find(Settings.THREADS).orElse(1) == 1 && isTiedToThread() ? Place.JUNIT : Place.EXECUTOR;
    }

    /** What the setting says, or else as many as cannot change a result. */
    int wanted() {
        if (byDefault == null && !settings.has(Settings.THREADS) && isLongTest()) {
            Runtime jvm = Runtime.getRuntime();
            long fitInHeap = jvm.maxMemory() / jvm.totalMemory() / 2;
            int most = (int) Math.min(fitInHeap, Math.min(MOST_BY_DEFAULT, jvm.availableProcessors()));
            byDefault = most > 1 && areRunsIndependent() ? most : 1;
        }
        return settings.find(Settings.THREADS).orElse(byDefault == null ? 1 : byDefault);
    }

    private boolean isLongTest() {
        return runsBegun.getAsInt() >= RUNS_ALONE && stopwatch.nanos() >= SHORT_TEST;
    }

    private boolean areRunsIndependent() {
        return !isOn(JUNIT_AUTODETECTION) && classes.stream().distinct().allMatch(SharedState::isAbsentFrom);
    }

    /** Of a field that is declared as an interface, nothing is known. */
    private static boolean mayPrepareThread(Class<?> extension) {
        return extension.isInterface() || RUN_BEFORE_A_TEST.stream().anyMatch(it -> it.isAssignableFrom(extension));
    }

    private boolean usesThreadLocals() {
        return classes.stream().distinct().anyMatch(SharedState::mayBeKeptInThread);
    }

    /** Whether what is set up once for all runs, on JUnit's thread, may be of use only there. */
    private boolean isTiedToThread() {
        if (hasMethod(BeforeAll.class) || hasMethod(AfterAll.class)) {
            return usesThreadLocals() || classes.stream().distinct().anyMatch(SharedState::callsUnknownLibrary);
        }
        return extensions().anyMatch(BeforeAllCallback.class::isAssignableFrom) && usesThreadLocals();
    }

    private boolean hasMethod(Class<? extends Annotation> annotation) {
        return classes.stream()
                .anyMatch(type -> !findAnnotatedMethods(type, annotation, HierarchyTraversalMode.TOP_DOWN)
                        .isEmpty());
    }

    private Stream<Class<?>> extensions() {
        Stream<Class<?>> declared = Stream.<AnnotatedElement>concat(classes.stream(), context.getTestMethod().stream())
                .flatMap(element -> findRepeatableAnnotations(element, ExtendWith.class).stream())
                .flatMap(annotation -> Stream.of(annotation.value()));
        Stream<Class<?>> inFields = classes.stream()
                .flatMap(type -> findAnnotatedFields(type, RegisterExtension.class).stream())
                .map(Field::getType);
        return Stream.concat(declared, inFields);
    }

    private boolean isOn(String parameter) {
        return context.getConfigurationParameter(parameter, Boolean::valueOf).orElse(false);
    }
}
