package dev.replicheck.testkit;

import java.util.function.Consumer;

/**
 * A generated plan, which a jqwik {@code @Property} takes as {@code @ForAll Scenario} and jqwik shrinks.
 *
 * <p>Unlike a {@code @ForAll Simulation}, it can be run more than once, as when two implementations are compared.
 * Later runs replay the steps of the first. One that is aimed at a moment runs only if the code announces that moment.
 */
public interface Scenario {
    /** Runs the code in a new simulation under this plan, to the end of its healing and checks, and throws its failure. */
    void run(Consumer<Simulation> test);
}
