package dev.replicheck.testkit;

import dev.replicheck.simnet.Host;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import net.jqwik.api.Arbitrary;

/**
 * One firing of a fault or an action. What it draws is stored in the plan, shrunk, and given back on replay.
 *
 * <p>Draw first and act afterwards: a draw with nothing to give, as when its target is gone, drops the step. A failed
 * assumption of JUnit, AssertJ or jqwik may come at any point, and ends only this step.
 */
public interface Step {
    /** Picks from a live list of values that a plan can store. An aimed step prefers what its moment is about. */
    <T> T pick(List<? extends T> options);

    /** Picks from a live list of anything, and stores the choice under the name that the function gives it. */
    <T> T pick(List<? extends T> options, Function<? super T, String> name);

    /** Picks a host that is up and that this step {@link #mayStrike may strike}. */
    Host host();

    /** As {@link #host()}, among those that pass a test. */
    Host host(Predicate<? super Host> suitable);

    /** Whether the host is within what {@link Fault#on} allows. */
    boolean mayStrike(Host host);

    /** Draws a number, both bounds included. It shrinks towards {@code min}. */
    int between(int min, int max);

    /** Draws a span, short ones as often as long ones. It shrinks towards {@code min}. */
    Duration duration(Duration min, Duration max);

    /** Draws from a jqwik generator, which the replay of a saved plan does not call. The value is a copy that the step may change. */
    <T> T draw(Arbitrary<T> values);

    /** Drops the step unless the condition holds. */
    void assume(boolean condition);

    /** Says how reports show this step, in place of its name and arguments. */
    void describe(String text);

    /**
     * Runs code after a span, or sooner if the simulation heals. A {@code heal}, {@code resume} or the like in it ends
     * only what this step started, and not another fault on the same target. A fault's span counts as downtime.
     */
    void undoAfter(Duration span, Runnable undo);
}
