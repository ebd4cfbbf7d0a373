package dev.replicheck.testkit.soak;

import static java.time.Duration.ofMillis;
import static net.jqwik.api.Arbitraries.integers;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests for a soak to run. No build picks them up, since their names do not end in Test. */
final class Soaked {
    private Soaked() {}

    static class Passing {
        static final Queue<String> SEEDS = new ConcurrentLinkedQueue<>();
        static volatile Consumer<Integer> afterRun = runs -> {};

        @SimTest
        void passes(Simulation sim) {
            SEEDS.add(sim.seed());
            afterRun.accept(SEEDS.size());
        }
    }

    static class Climbing {
        @SimTest
        void climbs(Simulation sim) {
            sim.explore()
                    .action("climb", step -> sim.maximize("height", step.between(0, 1_000)))
                    .runFor(ofMillis(200));
        }
    }

    static class Failing {
        @SimTest
        void hasTwoBugs(Simulation sim) {
            boolean even = sim.random("which").nextBoolean();
            int[] total = {0};
            sim.always(even ? "the first bug" : "the second bug", () -> {
                if (total[0] >= 9) {
                    throw new AssertionError("too much");
                }
            });
            sim.explore()
                    .action("add", integers().between(5, 8), n -> total[0] += n)
                    .runFor(ofMillis(500));
        }
    }

    @ParameterizedClass
    @ValueSource(booleans = {true, false})
    record Sets(boolean works) {
        @SimTest
        void checks(Simulation sim) {
            sim.always("it works", () -> works);
        }
    }

    static class Skipping {
        @SimTest
        void skips(Simulation sim) {
            assumeTrue(sim.choose("workers", 1, 3) > 3);
        }
    }

    static class Broken {
        @BeforeAll
        @SuppressWarnings("DoNotCallSuggester") // JUnit calls it
        static void connect() {
            throw new IllegalStateException("no database");
        }

        @SimTest
        void neverStarts(Simulation sim) {
            sim.settle();
        }
    }
}
