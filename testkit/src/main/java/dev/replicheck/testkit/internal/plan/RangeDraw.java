package dev.replicheck.testkit.internal.plan;

import java.util.List;
import java.util.TreeSet;

/** A whole number, or a span in nanoseconds, that was drawn between two bounds. It shrinks towards the lower. */
public record RangeDraw(long min, long max, long value, boolean isSpan) implements Argument.Origin {
    /** Longer spans shrink in whole milliseconds, and shorter ones in microseconds. */
    private static final long SHORT_SPAN = 10 * Times.MILLISECOND;

    public Argument argument() {
        return new Argument(new Value.Scalar(isSpan ? Times.exact(value) : (Object) (int) value), this);
    }

    /**
     * Values that crowd towards both ends, so that a few searches among them reach any threshold. They lie at Fibonacci
     * distances, as jqwik's do, so that a number can shrink together with an equal one from a generator.
     */
    @Override
    public List<Argument> simpler() {
        long unit = !isSpan ? 1 : value > SHORT_SPAN ? Times.MILLISECOND : Times.MICROSECOND;
        long top = (value + unit - 1) / unit * unit;
        TreeSet<Long> values = new TreeSet<>(List.of(min));
        long before = unit;
        long distance = unit;
        while (distance < top - min) {
            values.add(min / unit * unit + distance);
            values.add(top - distance);
            distance += before;
            before = distance - before;
        }
        return values.headSet(value).stream().map(this::at).toList();
    }

    @Override
    public List<Argument> others() {
        return List.of(at(max));
    }

    private Argument at(long other) {
        return new RangeDraw(min, max, other, isSpan).argument();
    }
}
