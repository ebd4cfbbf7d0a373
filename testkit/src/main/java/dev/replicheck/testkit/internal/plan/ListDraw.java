package dev.replicheck.testkit.internal.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An option that was picked from a list. It shrinks towards the first.
 *
 * @param options the start of the list, at least as far as the one picked
 */
public record ListDraw(List<Value> options, int index) implements Argument.Origin {
    private static final int OTHERS = 6;

    /** Whether an option this far down the list is worth keeping, though it comes after the one picked. */
    public static boolean isOffered(int index) {
        return index < OTHERS;
    }

    public Argument argument() {
        return new Argument(options.get(index), this);
    }

    @Override
    public List<Argument> simpler() {
        return first(index);
    }

    @Override
    public List<Argument> others() {
        return first(Math.min(OTHERS, options.size()));
    }

    private List<Argument> first(int count) {
        return IntStream.range(0, count)
                .mapToObj(it -> new ListDraw(options, it).argument())
                .toList();
    }
}
