package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An action or a kind of fault: something that steps are drawn from.
 *
 * @param gap the typical nanoseconds between two of its steps
 * @param hosts the names or prefixes that it is limited to, or none for any host
 * @param moments the kinds of moment that it is limited to, or none for any time
 * @param usualGap its gap unless the test sets another
 */
record StepSource(
        String name,
        boolean isFault,
        Consumer<Step> body,
        long gap,
        BooleanSupplier precondition,
        int limit,
        List<String> hosts,
        List<String> moments,
        long usualGap,
        FaultCost cost) {
    private static final BooleanSupplier ALWAYS = Boolean.TRUE::booleanValue;

    static StepSource of(String name, boolean isFault, Consumer<Step> body) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("An action or a fault needs a name, by which plans refer to it.");
        }
        return new StepSource(
                name,
                isFault,
                body,
                Times.SECOND,
                ALWAYS,
                Integer.MAX_VALUE,
                List.of(),
                List.of(),
                Times.SECOND,
                isFault ? FaultCost.UNKNOWN : FaultCost.NONE);
    }

    static StepSource builtIn(String name, long gap, FaultCost cost, Consumer<Step> body) {
        return new StepSource(name, true, body, gap, ALWAYS, Integer.MAX_VALUE, List.of(), List.of(), gap, cost);
    }

    StepSource named(String other) {
        return new StepSource(other, isFault, body, gap, precondition, limit, hosts, moments, usualGap, cost);
    }

    StepSource every(long nanos) {
        return new StepSource(name, isFault, body, nanos, precondition, limit, hosts, moments, usualGap, cost);
    }

    StepSource when(BooleanSupplier condition) {
        BooleanSupplier both = () -> precondition.getAsBoolean() && condition.getAsBoolean();
        return new StepSource(name, isFault, body, gap, both, limit, hosts, moments, usualGap, cost);
    }

    StepSource atMost(int times) {
        return new StepSource(name, isFault, body, gap, precondition, times, hosts, moments, usualGap, cost);
    }

    StepSource on(List<String> patterns) {
        return new StepSource(name, isFault, body, gap, precondition, limit, patterns, moments, usualGap, cost);
    }

    StepSource aimedAt(List<String> kinds) {
        return new StepSource(name, isFault, body, gap, precondition, limit, hosts, kinds, usualGap, cost);
    }

    /** How many times as often as usual the test asks for it. */
    double urgency() {
        return (double) usualGap / gap;
    }

    /**
     * Its weight where only a few sources can be chosen. The common faults count for more, and so do the grave ones,
     * which break the most and get the fewest chances.
     */
    double importance() {
        return isFault ? (3.0 * Times.SECOND / gap) + ((double) cost.least() / Times.SECOND) : 1;
    }

    /** Whether it waits for a kind of moment or a condition. */
    boolean isChoosy() {
        return !moments.isEmpty() || hasPrecondition();
    }

    boolean hasPrecondition() {
        return precondition != ALWAYS;
    }

    /** Whether its steps may come at this moment or, with none, at any time. */
    boolean mayFollow(@Nullable Occurrence aim) {
        return moments.isEmpty() || (aim != null && moments.contains(aim.kind()));
    }

    boolean mayStrike(String host) {
        for (String pattern : hosts) {
            if (matches(pattern, host)) {
                return true;
            }
        }
        return hosts.isEmpty();
    }

    static boolean matches(String pattern, String host) {
        return pattern.endsWith("*") ? host.regionMatches(0, pattern, 0, pattern.length() - 1) : host.equals(pattern);
    }
}
