package dev.replicheck.testkit.internal.jqwik;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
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
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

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
        List<Trial> trials = parameters.stream()
                .filter(Simulation.class::isInstance)
                .map(parameter -> Trial.of((Simulation) parameter))
                .toList();
        if (trials.size() == 1) {
            // The watchdog follows one simulation, and would take the time spent in another for being stuck.
            TryExecutionResult[] result = {TryExecutionResult.satisfied()};
            Outcome outcome = trials.get(0).run(simulation -> {
                result[0] = aTry.execute(parameters);
                Throwable thrown = thrownIn(result[0]);
                if (thrown != null) {
                    throw thrown;
                }
            });
            return verdict(outcome, result[0]);
        }
        TryExecutionResult result = aTry.execute(parameters);
        for (Trial trial : trials) {
            result = verdict(trial.end(thrownIn(result)), result);
        }
        return result;
    }

    private static @Nullable Throwable thrownIn(TryExecutionResult result) {
        if (result.isInvalid()) {
            return new TestAbortedException();
        }
        return result.isFalsified()
                ? result.throwable().orElseGet(() -> new AssertionError("The property returned false."))
                : null;
    }

    /** A failure that the simulation had seen before an assumption rejected the try still counts. */
    private static TryExecutionResult verdict(Outcome outcome, TryExecutionResult result) {
        Failure failure = outcome.failure();
        if (failure != null) {
            return TryExecutionResult.falsified(new TestFailure(failure.message(), failure.cause()));
        }
        return outcome.skip() != null ? TryExecutionResult.invalid() : result;
    }
}
