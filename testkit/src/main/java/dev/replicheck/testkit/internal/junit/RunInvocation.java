package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.opentest4j.TestAbortedException;

/** One run as one invocation. A failure is judged as soon as it shows, and a pass only after {@code @AfterEach}. */
final class RunInvocation
        implements TestTemplateInvocationContext,
                ParameterResolver,
                InvocationInterceptor,
                AfterEachCallback,
                TestWatcher {
    /** Marks a failing run that is not the last. It has no stack trace, since reports would keep hundreds of them. */
    private static final class NotTheLastWord extends TestAbortedException {
        private static final long serialVersionUID = 1;

        NotTheLastWord(String identity) {
            super("This run failed (" + identity + "). The invocation that is marked as failed has the report.");
            setStackTrace(new StackTraceElement[0]);
        }
    }

    private final Search search;
    private final String label;
    private final Trial trial;
    private boolean reachedTheBody;
    private boolean judged;
    private boolean watched;
    private @Nullable Throwable verdict;

    RunInvocation(Search search, Search.Attempt attempt, Settings settings) {
        this.search = search;
        label = attempt.label();
        trial = new Trial(attempt.spec(), settings);
    }

    boolean wasPassedOver() {
        return !watched;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
        return label;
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
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        Throwable thrown = attempt(invocation);
        if (thrown != null) {
            judge(trial.end(thrown));
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        reachedTheBody = true;
        Outcome outcome = trial.end(attempt(invocation));
        if (outcome.failure() != null || outcome.skip() != null) {
            judge(outcome);
        }
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        Throwable thrown = attempt(invocation);
        if (thrown != null && verdict != null) {
            // Thrown on, it would turn an aborted run into a second failure.
            verdict.addSuppressed(thrown);
        } else if (thrown != null) {
            judge(trial.end(thrown));
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        if (judged) {
            return;
        }
        if (!reachedTheBody || context.getExecutionException().isPresent()) {
            trial.abandon();
            return;
        }
        judged = true;
        Finding finding = search.judge(trial.end(null));
        if (finding != null) {
            verdict = finding.error();
            throw finding.error();
        }
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
        watched = true;
    }

    @Override
    public void testDisabled(ExtensionContext context, Optional<String> reason) {
        ended(null);
    }

    @Override
    public void testAborted(ExtensionContext context, @Nullable Throwable cause) {
        ended(cause);
    }

    @Override
    public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
        ended(cause);
    }

    /** What another extension or a constructor did to this run, it would do to each of the rest. */
    private void ended(@Nullable Throwable cause) {
        watched = true;
        if (cause == null || cause != verdict) {
            search.abandon();
        }
    }

    private void judge(Outcome outcome) throws Throwable {
        judged = true;
        Finding finding = search.judge(outcome);
        Throwable skip = outcome.skip();
        verdict = finding != null
                ? finding.error()
                : skip != null ? skip : new NotTheLastWord(String.valueOf(outcome.identity()));
        throw verdict;
    }

    private static @Nullable Throwable attempt(Invocation<Void> invocation) {
        try {
            invocation.proceed();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }
}
