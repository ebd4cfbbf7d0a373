package dev.replicheck.testkit.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Ending;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;

/** Collects what a test declares with {@code explore()}. */
final class LiveExplorer implements Explorer {
    private final RunSteps steps;
    private final Run run;
    private final List<StepSource> actions = new ArrayList<>();
    private final List<Integer> weights = new ArrayList<>();
    private final List<StepSource> faults = new ArrayList<>();
    private final List<Runnable> comparisons = new ArrayList<>();
    private long pace = 50 * Times.MILLISECOND;

    LiveExplorer(Run run, RunSteps steps) {
        this.run = run;
        this.steps = steps;
        begun();
    }

    @Override
    public Explorer action(String name, Runnable action) {
        return action(name, step -> shown(step, action));
    }

    @Override
    public <T> Explorer action(String name, Arbitrary<T> argument, Consumer<? super T> action) {
        return action(name, step -> {
            T drawn = step.draw(argument);
            shown(step, () -> action.accept(drawn));
        });
    }

    @Override
    public <A, B> Explorer action(
            String name, Arbitrary<A> first, Arbitrary<B> second, BiConsumer<? super A, ? super B> action) {
        return action(name, step -> {
            A a = step.draw(first);
            B b = step.draw(second);
            shown(step, () -> action.accept(a, b));
        });
    }

    @Override
    public <T> Explorer action(String name, Supplier<? extends List<? extends T>> options, Consumer<? super T> action) {
        return action(name, step -> {
            T picked = step.pick(options.get());
            shown(step, () -> action.accept(picked));
        });
    }

    @Override
    public Explorer action(String name, Consumer<Step> action) {
        if (actions.stream().anyMatch(other -> other.name().equals(name))) {
            throw new IllegalArgumentException(
                    "There are two actions named \"" + name + "\". Plans tell them apart by name.");
        }
        actions.add(StepSource.of(name, false, action));
        weights.add(1);
        return begun();
    }

    @Override
    public Explorer weight(int weight) {
        if (weight < 1) {
            throw new IllegalArgumentException("A weight must be 1 or more, but was " + weight);
        }
        weights.set(lastAction("weight"), weight);
        return this;
    }

    @Override
    public Explorer when(BooleanSupplier precondition) {
        int last = lastAction("when");
        actions.set(last, actions.get(last).when(precondition));
        return this;
    }

    @Override
    public Explorer pace(Duration typicalGap) {
        pace = Times.positive(typicalGap, "The pace");
        return this;
    }

    @Override
    public Explorer faults(Fault... added) {
        faults.addAll(FaultKinds.sources(added));
        return begun();
    }

    @Override
    public <T> Explorer model(String name, Supplier<? extends T> expected, Supplier<? extends T> actual) {
        comparisons.add(() -> run.ending()
                .awaitCheck(
                        name,
                        Ending.EVENTUAL_BOUND,
                        () -> assertThat((Object) actual.get()).isEqualTo(expected.get())));
        return begun();
    }

    @Override
    public void runFor(Duration span) {
        run.unfinished().remove(this);
        long nanos = Times.nanos(span, "The time to explore");
        double totalWeight = weights.stream().mapToDouble(Integer::doubleValue).sum();
        List<StepSource> sources = new ArrayList<>();
        for (int i = 0; i < actions.size(); i++) {
            sources.add(actions.get(i).every((long) (pace * totalWeight / weights.get(i))));
        }
        sources.addAll(faults);
        if (sources.isEmpty() && comparisons.isEmpty()) {
            run.coverage().add(Coverage.Kind.EMPTY, "explore()", 1);
        }
        steps.explore(sources, nanos);
        run.ending().heal();
        run.ending().settle(Ending.SETTLE_BOUND);
        comparisons.forEach(Runnable::run);
    }

    /** What is added after a run needs another. */
    private Explorer begun() {
        run.unfinished().add(this, "explore() did nothing, because runFor() was never called on it.");
        return this;
    }

    private static void shown(Step step, Runnable effect) {
        ((LiveStep) step).show();
        effect.run();
    }

    private int lastAction(String method) {
        if (actions.isEmpty()) {
            throw new IllegalStateException(method + "() applies to the action before it, and there is none.");
        }
        return actions.size() - 1;
    }
}
