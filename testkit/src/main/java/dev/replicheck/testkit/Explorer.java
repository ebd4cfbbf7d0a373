package dev.replicheck.testkit;

import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;

/**
 * A generated workload: actions that a user of the system might take, interleaved with faults.
 *
 * <p>Each seed turns on its own subset of them, at its own rates, and aims many at moments. A plan stores an action by
 * its name and arguments, which may be boxed primitives, strings, {@code byte[]}, {@code UUID}s, {@code Duration}s,
 * enums, hosts, a cluster's entities, nodes and field values, and records and lists of these.
 */
public interface Explorer {
    /** Adds an action with no arguments. */
    Explorer action(String name, Runnable action);

    /** Adds an action whose argument comes from a jqwik generator, and shrinks as that generator does. */
    <T> Explorer action(String name, Arbitrary<T> argument, Consumer<? super T> action);

    /** Adds an action with two generated arguments. */
    <A, B> Explorer action(
            String name, Arbitrary<A> first, Arbitrary<B> second, BiConsumer<? super A, ? super B> action);

    /** Adds an action whose argument is picked from a live list, such as the open offers. It waits while that is empty. */
    <T> Explorer action(String name, Supplier<? extends List<? extends T>> options, Consumer<? super T> action);

    /** Adds an action that draws its own arguments. */
    Explorer action(String name, Consumer<Step> action);

    /** Sets how often the action added last runs, relative to the others. The default is 1. */
    Explorer weight(int weight);

    /** Lets the action added last run only while a condition holds. */
    Explorer when(BooleanSupplier precondition);

    /** Sets the typical time between two actions. The default is 50 ms. */
    Explorer pace(Duration typicalGap);

    /** Adds kinds of fault. There are none unless they are added. */
    Explorer faults(Fault... faults);

    /** Compares a plain model, which the actions keep up to date, with the system once that has settled. */
    <T> Explorer model(String name, Supplier<? extends T> expected, Supplier<? extends T> actual);

    /** Runs the workload for a span of virtual time, then heals and settles. */
    void runFor(Duration span);
}
