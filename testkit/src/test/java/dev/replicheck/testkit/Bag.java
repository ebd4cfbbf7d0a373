package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import org.slf4j.LoggerFactory;

/** The smallest system with a race: a gift is in flight for a millisecond, and a move in that time copies it. */
final class Bag {
    private final Simulation sim;
    private final Host server;
    private int ore = 12;
    private int inFlight;

    Bag(Simulation sim) {
        this.sim = sim;
        server = sim.host("server");
    }

    static void explore(Simulation sim) {
        Bag bag = new Bag(sim);
        sim.always("ore is conserved", () -> assertThat(bag.ore).isEqualTo(12));
        sim.explore()
                .action("give", integers().between(3, 12), bag::give)
                .action("wave", () -> {})
                .faults(Fault.of("move", bag::move))
                .runFor(ofSeconds(10));
    }

    private void give(int count) {
        server.schedule(ofMillis(40), () -> {
            LoggerFactory.getLogger(Bag.class).info("giving {}", count);
            inFlight += count;
            sim.moment("write", "bag");
            server.schedule(ofMillis(1), () -> inFlight -= count);
        });
    }

    private void move(Step step) {
        step.describe("move the bag off " + step.host().name());
        ore += inFlight;
    }
}
