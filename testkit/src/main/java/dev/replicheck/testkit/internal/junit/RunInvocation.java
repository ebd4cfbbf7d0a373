package dev.replicheck.testkit.internal.junit;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.SearchExecutor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestInstancePreDestroyCallback;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.platform.commons.util.ExceptionUtils;
import org.opentest4j.TestAbortedException;

/**
 * One run as one invocation. It is judged last of all, just before the test's instance is dropped, so that what
 * {@code @AfterEach} and other extensions throw counts as the run's failure and is shrunk like any other.
 */
final class RunInvocation
        implements TestTemplateInvocationContext,
                ParameterResolver,
                InvocationInterceptor,
                TestInstancePreDestroyCallback,
                TestWatcher {
    /** Marks a failing run that is not the last. It has no stack trace, since reports would keep hundreds of them. */
    private static final class NotTheLastWord extends TestAbortedException {
        private static final long serialVersionUID = 1;

        NotTheLastWord(@Nullable String identity) {
            super("This run failed (" + identity + "). The invocation that is marked as failed has the report.");
            setStackTrace(new StackTraceElement[0]);
        }
    }

    private final Invocations test;
    private final SearchExecutor.Job job;
    private final Trial trial;
    private final UnusedStubs stubs;
    private final boolean methodsAside;
    private final List<Throwable> laterFailures = new ArrayList<>();
    private int number;
    private volatile @Nullable Throwable thrownByUs;

    RunInvocation(Invocations test, SearchExecutor.Job job, UnusedStubs stubs, boolean methodsAside) {
        this.methodsAside = methodsAside;
        this.test = test;
        this.job = job;
        this.stubs = stubs;
        trial = job.trial();
    }

    /** False if JUnit passed over it. */
    boolean wasTaken() {
        return number > 0;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
        number = invocationIndex;
        test.taken();
        return job.attempt().label();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Simulation.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return trial.simulation();
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        Throwable thrown = call(() -> trial.setUpOrTearDown(simulation -> invocation.proceed()));
        if (thrown != null) {
            abortUnlessPassed(trial.end(thrown));
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        call(() -> trial.run(simulation -> {
            invocation.proceed();
            context.getRequiredTestInstances().getAllInstances().forEach(trial::excuseWaitsKeptIn);
        }));
        abortUnlessPassed(trial.end(null));
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        Throwable thrown = call(() -> trial.setUpOrTearDown(simulation -> invocation.proceed()));
        if (thrown != null && context.getExecutionException().isPresent()) {
            laterFailures.add(thrown);
        } else if (thrown != null) {
            abortUnlessPassed(trial.end(thrown));
        }
    }

    @Override
    public void preDestroyTestInstance(ExtensionContext context) {
        Throwable byOthers =
                context.getExecutionException().filter(it -> it != thrownByUs).orElse(null);
        if (byOthers instanceof TimeoutException) {
            trial.timedOut(byOthers);
        }
        if (!trial.hasEnded()) {
            // Another extension kept the test from running, and that is the invocation's result.
            trial.abandon();
            return;
        }
        boolean onlyStubs = UnusedStubs.isComplaint(byOthers);
        Outcome outcome = trial.end(onlyStubs ? null : byOthers);
        if (outcome.passed()) {
            stubs.passed(byOthers);
        }
        if (byOthers != null) {
            takeBackFailure(context);
        }
        Finding finding = job.finish(outcome);
        if (finding != null) {
            laterFailures.forEach(finding.error()::addSuppressed);
            test.failed(number, new Invocations.Verdict(job.attempt().label(), finding.error()));
            takeBackFailure(context);
            thrownByUs = finding.error();
            throw finding.error();
        }
        if (context.getExecutionException().isEmpty()) {
            abortUnlessPassed(outcome);
        }
    }

    @Override
    public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
        if (cause != thrownByUs) {
            test.abandon();
        }
    }

    /** Calls one of the test's methods. Returns null if that is stuck for good. */
    @OutsideSimulation("the thread is the simulation's own")
    private <T> @Nullable T call(Supplier<@Nullable T> method) {
        if (!methodsAside) {
            return method.get();
        }
        CompletableFuture<@Nullable T> done = new CompletableFuture<>();
        trial.whenLost(outcome -> done.complete(null));
        done.completeAsync(method, task -> {
            Thread thread = new Thread(task, "replicheck-aside");
            thread.setDaemon(true);
            thread.start();
        });
        // Not done.get(), which would make JUnit's pool start a further test meanwhile.
        CountDownLatch ended = new CountDownLatch(1);
        CompletableFuture<@Nullable T> result = done.whenComplete((value, thrown) -> ended.countDown());
        while (true) {
            try {
                ended.await();
                return result.join();
            } catch (InterruptedException e) {
                trial.interrupt();
            }
        }
    }

    private void abortUnlessPassed(Outcome outcome) {
        if (!outcome.passed()) {
            Throwable abort = outcome.skip() != null ? outcome.skip() : new NotTheLastWord(outcome.identity());
            thrownByUs = abort;
            throw ExceptionUtils.throwAsUncheckedException(abort);
        }
    }

    /**
     * Makes JUnit forget what was thrown, which the outcome now holds. It has no API for that: an extension cannot
     * intercept another's callbacks. Should its fields be out of reach, the invocation stays failed and the search
     * ends there, with the plan as it stands.
     */
    private static void takeBackFailure(ExtensionContext context) {
        try {
            Field collectorField = context.getClass().getDeclaredField("throwableCollector");
            collectorField.setAccessible(true);
            Object collector = collectorField.get(context);
            Field thrown = collectorField.getType().getDeclaredField("throwable");
            thrown.setAccessible(true);
            thrown.set(collector, null);
        } catch (ReflectiveOperationException | RuntimeException outOfReach) {
            // See above.
        }
    }
}
