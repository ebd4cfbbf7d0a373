package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * An action or a kind of fault: something that steps are drawn from.
 *
 * @param gap the typical nanoseconds between two of its steps
 * @param hosts the names or prefixes that it is limited to, or none for any host
 * @param moments the kinds of moment that it is limited to, or none for any time
 */
record Source(
        String name,
        boolean isFault,
        Consumer<Step> body,
        long gap,
        BooleanSupplier precondition,
        int limit,
        List<String> hosts,
        List<String> moments) {
    static Source of(String name, boolean isFault, Consumer<Step> body) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("An action or a fault needs a name, by which plans refer to it.");
        }
        return new Source(name, isFault, body, Times.SECOND, () -> true, Integer.MAX_VALUE, List.of(), List.of());
    }

    Source named(String other) {
        return new Source(other, isFault, body, gap, precondition, limit, hosts, moments);
    }

    Source every(long nanos) {
        return new Source(name, isFault, body, nanos, precondition, limit, hosts, moments);
    }

    Source when(BooleanSupplier condition) {
        BooleanSupplier both = () -> precondition.getAsBoolean() && condition.getAsBoolean();
        return new Source(name, isFault, body, gap, both, limit, hosts, moments);
    }

    Source atMost(int times) {
        return new Source(name, isFault, body, gap, precondition, times, hosts, moments);
    }

    Source on(List<String> patterns) {
        return new Source(name, isFault, body, gap, precondition, limit, patterns, moments);
    }

    Source aimedAt(List<String> kinds) {
        return new Source(name, isFault, body, gap, precondition, limit, hosts, kinds);
    }

    boolean mayStrike(String host) {
        return hosts.isEmpty() || hosts.stream().anyMatch(pattern -> matches(pattern, host));
    }

    static boolean matches(String pattern, String host) {
        return pattern.endsWith("*") ? host.regionMatches(0, pattern, 0, pattern.length() - 1) : host.equals(pattern);
    }
}
