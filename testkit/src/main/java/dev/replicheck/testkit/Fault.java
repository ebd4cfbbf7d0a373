package dev.replicheck.testkit;

import dev.replicheck.testkit.internal.explore.FaultKinds;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One or more kinds of thing that can go wrong. Immutable: each method returns a new value.
 *
 * <p>{@link Faults} has the built-in kinds. Make your own with {@link #of}, and do not implement this interface.
 */
public interface Fault {
    /**
     * A kind of fault.
     *
     * @param name what plans and reports call it
     * @param strike draws its targets from the step, then does the damage
     */
    static Fault of(String name, Consumer<Step> strike) {
        return FaultKinds.of(name, strike);
    }

    /** These kinds and the other's. */
    Fault and(Fault other);

    /** Strikes only hosts with these names, and their links. A name that ends in {@code *} is a prefix. */
    Fault on(String... hosts);

    /**
     * Sets the typical time between two strikes of each kind. The default is one second for your own. A fault that stops
     * work still waits for the budget of downtime, which a gap shorter than the usual one enlarges.
     */
    Fault every(Duration typicalGap);

    /** Strikes only while a condition holds. */
    Fault when(BooleanSupplier condition);

    /** Lets each kind strike no more than this many times in one exploration. */
    Fault atMost(int times);

    /** Strikes only at moments of these kinds. */
    Fault aimedAt(String... momentKinds);
}
