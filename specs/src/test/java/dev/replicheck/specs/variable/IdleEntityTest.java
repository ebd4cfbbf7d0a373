package dev.replicheck.specs.variable;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** An entity that nothing writes is free. */
@Tag("V7")
class IdleEntityTest {
    @SimTest(seeds = 1)
    void idleEntitiesCostNoBytes(Simulation sim) {
        Cluster cluster = Hero.CLUSTER.start(sim);
        cluster.spawn("hero", Hero.class).onAuthority(it -> it.health.set(1));
        cluster.settle();
        Wiretap wire = cluster.tap();

        sim.runFor(ofSeconds(10));

        assertThat(wire).sawNothing();
    }

    @SimTest(seeds = 1)
    void idleEntitiesWakeNoNodeAtAnyTick(Simulation sim) {
        Cluster cluster = Hero.CLUSTER.start(sim);
        AtomicInteger events = new AtomicInteger();
        sim.always("count events", events::incrementAndGet);
        sim.runFor(ofSeconds(10));
        int inAnEmptyWorld = events.get();

        IntStream.range(0, 100).forEach(n -> cluster.spawn("hero " + n, Hero.class));
        cluster.settle();
        events.set(0);
        sim.runFor(ofSeconds(10));

        // Heartbeats vary a little. One worker that woke at each tick would add 600.
        assertThat(events.get()).isLessThan(inAnEmptyWorld + 100);
    }
}
