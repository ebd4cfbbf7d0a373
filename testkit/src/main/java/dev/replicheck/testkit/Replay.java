package dev.replicheck.testkit;

import dev.replicheck.testkit.internal.plan.Arguments;
import dev.replicheck.testkit.internal.plan.Value;
import java.util.Arrays;

/**
 * A plan written in Java, as a failure prints it. Times are text such as {@code "16ms"}, counted from the start of the
 * exploration. Each step is an {@code at}, then a {@link #step}.
 */
public interface Replay {
    /** Stands for a host, entity or other live thing that a generator gave as an argument. */
    static Object named(String kind, String name) {
        return new Value.Named(kind, name);
    }

    /** Stands for a value that only its codec can read. */
    static Object encoded(String className, String hex) {
        return new Value.Encoded(className, hex);
    }

    /** Stands for a record that has one of those among its components. */
    static Object record(String className, Object... components) {
        Arguments literals = new Arguments();
        return new Value.Compound(
                className, Arrays.stream(components).map(literals::encode).toList());
    }

    /** Says which JDK the plan's programs ran on. On another they may do something else, and the run then says so. */
    default Replay onJdk(int feature) {
        return this;
    }

    /** Removes all noise: no jitter, loss or split reads, and ties between hosts in order of arrival. */
    Replay calm();

    /** Keeps the seed's noise in these quarter seconds of one stream, and calms what no such call keeps. */
    Replay noise(String stream, int... windows);

    /** Fixes what {@link Simulation#choose} returns. */
    Replay choose(String name, int value);

    /** Sets the next step's time. */
    Replay at(String time);

    /** Sets the next step's moment: the given occurrence, from 1, of a kind and subject. */
    Replay at(String kind, String subject, int occurrence);

    /** Delays the next step past its moment. */
    Replay plus(String offset);

    /** Counts the occurrences of the next step's moment only from this time on. */
    Replay countingFrom(String time);

    /** Adds an action or a fault. */
    Replay step(String name, Object... arguments);

    /**
     * Has the last step happen this many times in all, with a gap from each to the next. Each time, the increments are
     * added to its arguments, in order: {@code step("put", 1, "ore").times(50, "0s", 1)} fills slots 1 to 50.
     */
    Replay times(int count, String gap, int... increments);

    /** Ends this exploration at a time, if that is sooner than the test would. */
    Replay endAt(String time);

    /** Makes the steps after this belong to the test's next exploration. */
    Replay nextExploration();
}
