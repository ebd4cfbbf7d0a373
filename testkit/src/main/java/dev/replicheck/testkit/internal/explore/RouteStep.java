package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.List;

/**
 * A step as a guided search keeps it: with the draws that made its arguments, and not the arguments. However it is
 * changed, its own code then draws them again, and so gets only what it could have drawn from a seed.
 *
 * @param time about when it fires, from the start of its exploration
 * @param draws what each draw gave: an option's index, a number, a span, or the seed of a generator. One that is
 *     missing or does not fit is drawn at random.
 */
public record RouteStep(int exploration, long time, Trigger trigger, String name, boolean isFault, List<Long> draws) {
    /** Stands for a draw that is to be made anew. */
    public static final long REDRAW = Long.MIN_VALUE;

    /** At another time, by the clock. */
    public RouteStep at(long other) {
        return new RouteStep(exploration, other, Trigger.at(other), name, isFault, draws);
    }

    /** At about another time, and still at its kind of moment if it has one. */
    public RouteStep near(long other) {
        Trigger moved = new Trigger(Math.max(0, trigger.after() + other - time), trigger.moment());
        return new RouteStep(exploration, other, moved, name, isFault, draws);
    }

    public RouteStep withDraws(List<Long> other) {
        return new RouteStep(exploration, time, trigger, name, isFault, other);
    }
}
