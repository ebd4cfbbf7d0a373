package dev.replicheck.testkit.internal.explore;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Repeats the draws of a {@link RouteStep} where they fit, makes the others, and notes them all. */
final class TapedDraws implements StepDraws {
    private final List<Long> given;
    private final StepDraws others;
    private final List<Long> made = new ArrayList<>(2);

    TapedDraws(List<Long> given, StepDraws others) {
        this.given = given;
        this.others = others;
    }

    List<Long> made() {
        return List.copyOf(made);
    }

    @Override
    public int option(int count, IntFunction<@Nullable String> nameOf) {
        return (int) next(0, count - 1, () -> others.option(count, nameOf));
    }

    @Override
    public long number(long min, long max) {
        return next(min, max, () -> others.number(min, max));
    }

    @Override
    public long span(long min, long max) {
        return next(min, max, () -> others.span(min, max));
    }

    @Override
    public long seed() {
        return next(RouteStep.REDRAW + 1, Long.MAX_VALUE, others::seed);
    }

    private long next(long min, long max, LongSupplier anew) {
        long taped = made.size() < given.size() ? given.get(made.size()) : RouteStep.REDRAW;
        long value = min <= taped && taped <= max ? taped : anew.getAsLong();
        made.add(value);
        return value;
    }
}
