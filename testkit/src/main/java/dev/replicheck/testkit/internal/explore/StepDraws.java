package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where the draws of a step that is not being replayed come from. */
interface StepDraws {
    /** Picks one of {@code count} options, which have these names or null. */
    int option(int count, IntFunction<@Nullable String> nameOf);

    long number(long min, long max);

    long span(long min, long max);

    long seed();

    /** At random, leaning to the options named in {@code focus}. */
    record AtRandom(RandomGenerator random, List<String> focus) implements StepDraws {
        private static final double ON_FOCUS = 0.8;

        @Override
        public int option(int count, IntFunction<@Nullable String> nameOf) {
            if (!focus.isEmpty() && random.nextDouble() < ON_FOCUS) {
                int[] favoured = new int[count];
                int found = 0;
                for (int index = 0; index < count; index++) {
                    String name = nameOf.apply(index);
                    if (name != null && focus.contains(name)) {
                        favoured[found++] = index;
                    }
                }
                if (found > 0) {
                    return favoured[random.nextInt(found)];
                }
            }
            return random.nextInt(count);
        }

        @Override
        public long number(long min, long max) {
            return random.nextLong(min, max + 1);
        }

        /** Uniform in the logarithm, and cut to two digits so that plans read well. */
        @Override
        public long span(long min, long max) {
            double low = Math.min(max, Math.max(min, Times.MICROSECOND));
            long nanos = max == 0 ? 0 : (long) (low * StrictMath.pow(max / low, random.nextDouble() * 1.05));
            long unit = 1;
            while (nanos / unit >= 100) {
                unit *= 10;
            }
            return Math.max(min, Math.min(max, nanos / unit * unit));
        }

        @Override
        public long seed() {
            return random.nextLong();
        }
    }

    /** One combination of options after another, for a sweep. A number takes each bound and a span its longest. */
    final class InTurn implements StepDraws {
        private final List<Integer> given;
        private final List<Integer> counts = new ArrayList<>();

        InTurn(List<Integer> given) {
            this.given = given;
        }

        @Override
        public int option(int count, IntFunction<@Nullable String> nameOf) {
            counts.add(count);
            return Math.min(taken(counts.size() - 1), count - 1);
        }

        @Override
        public long number(long min, long max) {
            return option(min == max ? 1 : 2, index -> null) == 0 ? min : max;
        }

        @Override
        public long span(long min, long max) {
            return max;
        }

        @Override
        public long seed() {
            return counts.size();
        }

        /** The combination after this one, or null if it was the last. */
        @Nullable
        List<Integer> next() {
            for (int draw = counts.size() - 1; draw >= 0; draw--) {
                if (taken(draw) + 1 < counts.get(draw)) {
                    int last = draw;
                    return IntStream.rangeClosed(0, last)
                            .mapToObj(it -> taken(it) + (it == last ? 1 : 0))
                            .toList();
                }
            }
            return null;
        }

        private int taken(int draw) {
            return draw < given.size() ? given.get(draw) : 0;
        }
    }
}
