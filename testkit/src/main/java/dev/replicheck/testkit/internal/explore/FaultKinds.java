package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.plan.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A fault as the list of its kinds. */
public final class FaultKinds implements Fault {
    private final List<StepSource> kinds;

    private FaultKinds(List<StepSource> kinds) {
        this.kinds = kinds;
    }

    public static Fault of(String name, Consumer<Step> strike) {
        return new FaultKinds(List.of(StepSource.of(name, true, strike)));
    }

    public static Fault builtIn(String name, Duration usualGap, FaultCost cost, Consumer<Step> strike) {
        return new FaultKinds(List.of(StepSource.builtIn(name, usualGap.toNanos(), cost, strike)));
    }

    /** What most built-in faults do once they have drawn: say what happens, do it, and undo it after a time. */
    public static void strike(Step step, String what, Duration length, Runnable start, Runnable end) {
        step.describe(what + " for " + Times.exact(length.toNanos()));
        start.run();
        step.undoAfter(length, end);
    }

    static List<StepSource> sources(Fault... faults) {
        List<StepSource> sources = new ArrayList<>();
        for (Fault fault : faults) {
            if (!(fault instanceof FaultKinds known)) {
                throw new IllegalArgumentException("Make faults with Fault.of, not by implementing Fault: " + fault);
            }
            sources.addAll(known.kinds);
        }
        return sources;
    }

    @Override
    public Fault and(Fault other) {
        return new FaultKinds(sources(this, other));
    }

    @Override
    public Fault on(String... hosts) {
        List<String> patterns = atLeastOne(hosts, "on() needs a host's name");
        return each(kind -> kind.on(patterns));
    }

    @Override
    public Fault every(Duration typicalGap) {
        long gap = Times.positive(typicalGap, "The time between faults");
        return each(kind -> kind.every(gap));
    }

    @Override
    public Fault when(BooleanSupplier condition) {
        return each(kind -> kind.when(condition));
    }

    @Override
    public Fault atMost(int times) {
        if (times < 1) {
            throw new IllegalArgumentException("atMost() needs 1 or more, but got " + times);
        }
        return each(kind -> kind.atMost(times));
    }

    @Override
    public Fault aimedAt(String... momentKinds) {
        List<String> moments = atLeastOne(momentKinds, "aimedAt() needs a kind of moment");
        return each(kind -> kind.aimedAt(moments));
    }

    @Override
    public String toString() {
        return kinds.stream().map(StepSource::name).collect(Collectors.joining(", "));
    }

    private Fault each(UnaryOperator<StepSource> change) {
        return new FaultKinds(kinds.stream().map(change).toList());
    }

    private static List<String> atLeastOne(String[] names, String refusal) {
        if (names.length == 0) {
            throw new IllegalArgumentException(refusal);
        }
        return List.of(names);
    }
}
