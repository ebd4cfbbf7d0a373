package dev.replicheck.specs.zoo;

import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;

/** One mistake, its fix, and the spec that tells them apart. */
public interface ZooBug {
    /** Returns the id, such as {@code Z2}. */
    String id();

    /** Returns the mistake in a line. */
    String mistake();

    /** Runs the spec on the game with the mistake, or on the one with the fix. */
    void spec(Simulation sim, boolean fixed);

    /**
     * Writes the shortest plan that we know to bring the mistake out, which shrinking is held against. It starts from
     * {@code sim.replay("1").calm()}.
     */
    void shortestPlan(Replay plan);
}
