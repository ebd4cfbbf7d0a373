package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.Arguments;
import dev.replicheck.testkit.internal.plan.Value;
import dev.replicheck.testkit.internal.run.Assumptions;
import dev.replicheck.testkit.internal.run.Watchdog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.JqwikException;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;
import net.jqwik.api.arbitraries.NumericalArbitrary;
import net.jqwik.api.arbitraries.StringArbitrary;
import net.jqwik.api.sessions.JqwikSession;
import org.jspecify.annotations.Nullable;

/**
 * One run's draws from jqwik's arbitraries. No other class of a run touches jqwik, so a test that draws nothing loads
 * none of it.
 *
 * <p>jqwik keeps generators in a store for the whole JVM, which is not thread-safe and can be reached only in a session
 * or a property. So a generator is made in a session, under a lock. Most never come back to the store, and draw with
 * neither. One that does, as after {@code flatMap}, is refused by jqwik, and from then on draws in a session too.
 *
 * <p>A shrunk value comes from jqwik's own shrinking, so it keeps to ranges, filters and maps. But a generator may be
 * built from an earlier draw or from the game's state, which shrinking changes too. So an argument remembers the way to
 * its value, and a replay goes that way again with the generator that the step now has.
 */
final class ArbitraryDraws {
    record Drawn<T>(T value, Argument argument) {}

    /** jqwik's size hint. Its own default for 1,000 tries makes lists and strings too long to read in a report. */
    private static final int SIZE = 100;

    /** The simpler values of one value hold at most about this many parts in all. A long list has millions. */
    private static final int MOST_PARTS = 30_000;

    /** How many draws are looked at for a way to a given value. */
    private static final int SAMPLES = 64;

    private static final int MOST_GROWN = 2;

    /** A step that builds its arbitrary anew at each firing would otherwise fill the heap. */
    private static final int MOST_GENERATORS = 256;

    private static final Object STORE_LOCK = new Object();

    private final Arguments arguments;
    private final IdentityHashMap<Arbitrary<?>, Supply<?>> byIdentity = new IdentityHashMap<>();
    private final Map<Arbitrary<?>, Supply<?>> byValue = new HashMap<>();
    private final long stuckAfter;
    private boolean underProperty;

    ArbitraryDraws(Arguments arguments, long stuckAfter) {
        this.arguments = arguments;
        this.stuckAfter = stuckAfter;
    }

    /** The value is the caller's to change: edge cases and constants are shared objects, so it is a copy. */
    <T> Drawn<T> draw(Arbitrary<T> arbitrary, long seed) {
        return supplyOf(arbitrary).next(seed);
    }

    /**
     * The argument that a replay is to use. One from a file or from Java stays as it is, and the generator is not called
     * unless it is shrunk. One that was drawn stays if this generator gives it too, and is otherwise drawn anew.
     */
    Argument replay(Arbitrary<?> arbitrary, Argument stored) {
        if (!(stored.origin() instanceof Way way)) {
            return new Argument(
                    stored.value(),
                    () -> watched(() -> {
                        Argument found = find(arbitrary, stored.value());
                        return found == null ? List.of() : wayTo(found).shrunk();
                    }));
        }
        if (way.isFrom(arbitrary)) {
            return stored;
        }
        return inSession(() -> {
            Argument again = follow(arbitrary, way);
            return again.equals(stored) ? again : Objects.requireNonNullElse(find(arbitrary, stored.value()), again);
        });
    }

    @SuppressWarnings("unchecked") // each supply is stored under the arbitrary that made it
    private <T> Supply<T> supplyOf(Arbitrary<T> arbitrary) {
        Map<Arbitrary<?>, Supply<?>> supplies = isPlainValue(arbitrary) ? byValue : byIdentity;
        if (supplies.size() > MOST_GENERATORS) {
            supplies.clear();
        }
        return (Supply<T>) supplies.computeIfAbsent(
                arbitrary, it -> new Supply<>(arbitrary, inSession(() -> generatorOf(arbitrary))));
    }

    /** Goes a way with another generator, as far as it leads. */
    private Argument follow(Arbitrary<?> arbitrary, Way way) {
        Way before = way.before;
        if (before == null) {
            return draw(arbitrary, way.turn).argument();
        }
        Argument reached = follow(arbitrary, before);
        Way from = wayTo(reached);
        return (way.turn < 0 ? from.shrinkable.grow() : from.shrinkable.shrink())
                .skip(way.turn < 0 ? ~way.turn : way.turn)
                .findFirst()
                .map(next -> from.then(way.turn, next))
                .orElse(reached);
    }

    /** Looks for a way to a value: among a few draws, and for a number also down from one that lies beyond it. */
    private @Nullable Argument find(Arbitrary<?> arbitrary, Value wanted) {
        List<Argument> near = new ArrayList<>();
        Random seeds = new Random(0);
        for (int seed = 0; seed < SAMPLES && !near.contains(Argument.of(wanted)); seed++) {
            long each = seeds.nextLong();
            Assumptions.heldIn(() -> near.add(draw(arbitrary, each).argument()));
        }
        Comparator<Argument> closest = Comparator.comparingDouble(it -> overshoot(it.value(), wanted));
        Argument best = near.stream().min(closest).orElse(null);
        while (best != null && !best.value().equals(wanted)) {
            Argument last = best;
            best = Double.isInfinite(overshoot(last.value(), wanted))
                    ? null
                    : wayTo(last).shrunk().stream()
                            .min(closest)
                            .filter(next -> closest.compare(next, last) < 0)
                            .orElse(null);
        }
        return best;
    }

    private static Way wayTo(Argument drawn) {
        return (Way) drawn.origin();
    }

    /** How much further from zero a number is than the one wanted, or infinity if it cannot shrink to that. */
    private static double overshoot(Value value, Value wanted) {
        if (value instanceof Value.Scalar a
                && a.value() instanceof Number have
                && wanted instanceof Value.Scalar b
                && b.value() instanceof Number want) {
            double beyond = (have.doubleValue() - want.doubleValue()) * (want.doubleValue() < 0 ? -1 : 1);
            return beyond >= 0 ? beyond : Double.POSITIVE_INFINITY;
        }
        return value.equals(wanted) ? 0 : Double.POSITIVE_INFINITY;
    }

    /**
     * Whether an equal arbitrary may stand in for this one, so that {@code step.draw(integers().between(1, 9))} makes
     * its generator once and not at each step. Others can hold a list or a function of the user's, which may change.
     */
    private static boolean isPlainValue(Arbitrary<?> arbitrary) {
        return (arbitrary instanceof NumericalArbitrary<?, ?> || arbitrary instanceof StringArbitrary)
                && arbitrary.isGeneratorMemoizable();
    }

    /** A generator, and what it is known to need. */
    private final class Supply<T> {
        private final Arbitrary<T> arbitrary;
        private final RandomGenerator<T> generator;
        private boolean needsStore;

        Supply(Arbitrary<T> arbitrary, RandomGenerator<T> generator) {
            this.arbitrary = arbitrary;
            this.generator = generator;
        }

        Drawn<T> next(long seed) {
            if (!needsStore) {
                try {
                    return generate(seed);
                } catch (JqwikException outsideSession) {
                    needsStore = true;
                }
            }
            return inSession(() -> generate(seed));
        }

        private Drawn<T> generate(long seed) {
            Shrinkable<T> drawn = generator.next(new Random(seed));
            T value = drawn.value();
            Argument argument = new Argument(arguments.encode(value), new Way(arbitrary, null, seed, drawn));
            return new Drawn<>(arguments.copy(value), argument);
        }
    }

    private static <T> RandomGenerator<T> generatorOf(Arbitrary<T> arbitrary) {
        try {
            return arbitrary.generator(SIZE, true);
        } catch (RuntimeException e) {
            // A filter tries all edge cases at once, and one that fails an assumption would drop every step.
            if (Assumptions.isFailed(e)) {
                return arbitrary.generator(SIZE, false);
            }
            throw e;
        }
    }

    /** Shrinking calls generators between runs, where nothing else would notice that one is stuck. */
    private <T> T watched(Supplier<T> work) {
        return Watchdog.guard(stuckAfter, () -> inSession(work));
    }

    /**
     * The way to a value. With nothing {@code before} it, {@code turn} is the seed of a draw. Otherwise it is the value's
     * place among those that the one before shrinks to or, as a complement, grows to.
     */
    private final class Way implements Argument.Origin {
        private final Arbitrary<?> arbitrary;
        private final @Nullable Way before;
        private final long turn;
        private final Shrinkable<?> shrinkable;

        Way(Arbitrary<?> arbitrary, @Nullable Way before, long turn, Shrinkable<?> shrinkable) {
            this.arbitrary = arbitrary;
            this.before = before;
            this.turn = turn;
            this.shrinkable = shrinkable;
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isFrom(Arbitrary<?> other) {
            return arbitrary == other || (isPlainValue(other) && other.equals(arbitrary));
        }

        @Override
        public List<Argument> simpler() {
            return watched(this::shrunk);
        }

        @Override
        public List<Argument> others() {
            return watched(() -> List.copyOf(gather(() -> shrinkable.grow().limit(MOST_GROWN), true)));
        }

        List<Argument> shrunk() {
            ShrinkingDistance own = shrinkable.distance();
            // An equal distance lets a list be sorted, and a number lose its sign.
            return gather(shrinkable::shrink, false).stream()
                    .map(it -> Map.entry(wayTo(it).shrinkable.distance(), it))
                    .filter(it -> it.getKey().compareTo(own) <= 0)
                    .sorted(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .toList();
        }

        private Set<Argument> gather(Supplier<Stream<? extends Shrinkable<?>>> values, boolean grown) {
            Set<Argument> gathered = new LinkedHashSet<>();
            long most = MOST_PARTS / arguments.encode(shrinkable.value()).size();
            long[] place = {0};
            // The user's code runs in making the next one, as well as in making its value.
            Assumptions.heldIn(() -> values.get().limit(Math.max(SAMPLES, most)).forEachOrdered(next -> {
                long at = place[0]++;
                Assumptions.heldIn(
                        () -> Optional.ofNullable(then(grown ? ~at : at, next)).ifPresent(gathered::add));
            }));
            return gathered;
        }

        private @Nullable Argument then(long nextTurn, Shrinkable<?> next) {
            Object value = next.value();
            return value == null
                    ? null
                    : new Argument(arguments.encode(value), new Way(arbitrary, this, nextTurn, next));
        }
    }

    private <T> T inSession(Supplier<T> work) {
        synchronized (STORE_LOCK) {
            if (underProperty || JqwikSession.isActive()) {
                return work.get();
            }
            try {
                JqwikSession.start();
            } catch (JqwikException refused) {
                // This refusal is the only sign of being under a @Property, where generators work as they are.
                underProperty = true;
                return work.get();
            }
            try {
                return work.get();
            } finally {
                JqwikSession.finish();
            }
        }
    }
}
