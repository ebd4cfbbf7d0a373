package dev.replicheck.testkit.internal.jqwik;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.report.TestFailure;
import dev.replicheck.testkit.internal.run.Failure;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;

/** Heals, settles and checks a property's simulation after each try, as {@code @SimTest} does after each run. */
public final class EndOfTry implements AroundTryHook {
    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public boolean appliesTo(Optional<AnnotatedElement> element) {
        return element.orElse(null) instanceof Method method
                && List.of(method.getParameterTypes()).contains(Simulation.class);
    }

    @Override
    public TryExecutionResult aroundTry(TryLifecycleContext context, TryExecutor aTry, List<Object> parameters) {
        TryExecutionResult result = aTry.execute(parameters);
        for (Object parameter : parameters) {
            if (parameter instanceof Simulation simulation) {
                result = end(Trial.of(simulation), result);
            }
        }
        return result;
    }

    private static TryExecutionResult end(Trial trial, TryExecutionResult result) {
        if (result.isInvalid()) {
            trial.abandon();
            return result;
        }
        Throwable thrown = result.isFalsified()
                ? result.throwable().orElseGet(() -> new AssertionError("The property returned false."))
                : null;
        Failure failure = trial.end(thrown).failure();
        return failure == null
                ? result
                : TryExecutionResult.falsified(new TestFailure(failure.message(), failure.cause()));
    }
}
