package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.Arguments;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.JqwikException;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/** Draws from jqwik's generators, which work only inside one of its sessions or properties. */
final class Generators {
    record Drawn<T>(T value, Argument argument) {}

    /** jqwik's size hint. Its own default for 1,000 tries makes lists and strings too long to read in a report. */
    private static final int SIZE = 100;

    private static final int SHRINK_CANDIDATES = 16;

    /** All of jqwik's sessions share one store that is not thread-safe, so only one may be open in the JVM. */
    private static final Object SESSION = new Object();

    private final Arguments arguments;
    private final IdentityHashMap<Arbitrary<?>, net.jqwik.api.RandomGenerator<?>> generators = new IdentityHashMap<>();
    private boolean underProperty;

    Generators(Arguments arguments) {
        this.arguments = arguments;
    }

    @SuppressWarnings("unchecked") // each generator is stored under the arbitrary that made it
    <T> Drawn<T> draw(Arbitrary<T> arbitrary, long seed) {
        return inSession(() -> {
            Shrinkable<T> drawn = (Shrinkable<T>) generators
                    .computeIfAbsent(arbitrary, it -> it.generator(SIZE, true))
                    .next(new Random(seed));
            T value = drawn.value();
            return new Drawn<>(value, argument(drawn, value));
        });
    }

    private <T> Argument argument(Shrinkable<T> drawn, T value) {
        return new Argument(arguments.encode(value), () -> inSession(() -> simpler(drawn)));
    }

    private <T> List<Argument> simpler(Shrinkable<T> drawn) {
        List<Argument> simpler = new ArrayList<>();
        for (Shrinkable<T> candidate : drawn.shrink().limit(SHRINK_CANDIDATES).toList()) {
            T value = candidate.value();
            if (value != null && candidate.distance().compareTo(drawn.distance()) < 0) {
                simpler.add(argument(candidate, value));
            }
        }
        return simpler;
    }

    private <T> T inSession(Supplier<T> work) {
        synchronized (SESSION) {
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
