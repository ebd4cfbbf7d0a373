package dev.replicheck.ci.standard;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;

/** A few seeds of each scenario. {@code ci/seeds} runs many, and its failures replay through these methods. */
class StandardClusterTest {
    @SimTest(seeds = 1)
    void calm(Simulation sim) {
        Scenario.CALM.run(sim);
    }

    @SimTest(seeds = 2)
    void hostile(Simulation sim) {
        Scenario.HOSTILE.run(sim);
    }

    @SimTest(seeds = 2)
    void everyFault(Simulation sim) {
        Scenario.EVERY_FAULT.run(sim);
    }

    @SimTest(seeds = 2)
    void roaming(Simulation sim) {
        Scenario.ROAMING.run(sim);
    }

    @SimTest(seeds = 2)
    void crossings(Simulation sim) {
        Scenario.CROSSINGS.run(sim);
    }

    @SimTest(seeds = 4)
    @Tag("slow")
    void turmoil(Simulation sim) {
        Scenario.TURMOIL.run(sim);
    }

    @SimTest(seeds = 4)
    @Tag("slow")
    void rolling(Simulation sim) {
        Scenario.ROLLING.run(sim);
    }
}
