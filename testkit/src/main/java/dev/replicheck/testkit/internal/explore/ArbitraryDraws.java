package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.Arguments;
import dev.replicheck.testkit.internal.run.Assumptions;
import dev.replicheck.testkit.internal.run.RunStopped;
import dev.replicheck.testkit.internal.run.Watchdog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.JqwikException;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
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
 */
final class ArbitraryDraws {
    record Drawn<T>(T value, Argument argument) {}

    /** jqwik's size hint. Its own default for 1,000 tries makes lists and strings too long to read in a report. */
    private static final int SIZE = 100;

    private static final int SHRINK_CANDIDATES = 16;

    /** A step that builds its arbitrary anew at each firing would otherwise fill the heap. */
    private static final int MOST_GENERATORS = 256;

    private static final Object STORE_LOCK = new Object();

    private final Arguments arguments;
    private final IdentityHashMap<Arbitrary<?>, Supply<?>> byIdentity = new IdentityHashMap<>();
    private final Map<Arbitrary<?>, Supply<?>> byValue = new HashMap<>();
    private final long stuckAfter;
    private boolean underProperty;
    private @Nullable RunStopped stuck;

    ArbitraryDraws(Arguments arguments, long stuckAfter) {
        this.arguments = arguments;
        this.stuckAfter = stuckAfter;
    }

    /** The value is the caller's to change: edge cases and constants are shared objects, so it is a copy. */
    @SuppressWarnings("unchecked") // each supply is stored under the arbitrary that made it
    <T> Drawn<T> draw(Arbitrary<T> arbitrary, long seed) {
        Map<Arbitrary<?>, Supply<?>> supplies = isPlainValue(arbitrary) ? byValue : byIdentity;
        if (supplies.size() > MOST_GENERATORS) {
            supplies.clear();
        }
        Supply<T> supply =
                (Supply<T>) supplies.computeIfAbsent(arbitrary, it -> new Supply<>(inSession(() -> generatorOf(it))));
        return supply.next(seed);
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
        private final RandomGenerator<T> generator;
        private boolean needsStore;

        Supply(RandomGenerator<T> generator) {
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
            Argument argument = argument(drawn, value);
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

    private <T> Argument argument(Shrinkable<T> drawn, T value) {
        return new Argument(arguments.encode(value), () -> watched(() -> simpler(drawn)));
    }

    /** Shrinking calls generators between runs. One that was stuck is not waited for a second time. */
    private <T> T watched(Supplier<T> work) {
        if (stuck != null) {
            throw stuck;
        }
        try {
            return Watchdog.guard(stuckAfter, () -> inSession(work));
        } catch (RunStopped reason) {
            stuck = reason;
            throw reason;
        }
    }

    private <T> List<Argument> simpler(Shrinkable<T> drawn) {
        List<Argument> simpler = new ArrayList<>();
        // The user's code runs in making the next candidate, as well as in making its value.
        Assumptions.heldIn(() -> drawn.shrink()
                .limit(SHRINK_CANDIDATES)
                .forEachOrdered(candidate -> Assumptions.heldIn(() -> {
                    T value = candidate.value();
                    if (value != null && candidate.distance().compareTo(drawn.distance()) < 0) {
                        simpler.add(argument(candidate, value));
                    }
                })));
        return simpler;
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
