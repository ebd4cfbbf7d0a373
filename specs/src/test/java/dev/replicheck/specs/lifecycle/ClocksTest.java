package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

class ClocksTest {
    static final class Stopwatch extends NetworkBehaviour {}

    private final List<Long> firstTicks = new ArrayList<>();
    private final Game game = Game.builder()
            .components(Stopwatch.class)
            .onWorkerStart(worker -> firstTicks.add(worker.tick()))
            .build();

    @Tag("L5")
    @Tag("sockets")
    @SimTest(seeds = 1)
    void theCalendarRunsOnWhileANodeIsDown(Simulation sim) {
        Cluster cluster = Cluster.of(game).workers(1).start(sim);
        Instant noon = Instant.parse("2030-06-01T12:00:00Z");
        sim.setCalendar(noon);

        cluster.worker(1).crash();
        sim.runFor(ofSeconds(2));
        cluster.worker(1).restart();

        assertThat(cluster.worker(1).node().calendar()).isEqualTo(noon.plusSeconds(2));
    }

    @Tag("L6")
    @SimTest(seeds = 8)
    void ticksDoNotRestartLower(Simulation sim) {
        Cluster cluster = Cluster.of(game).workers(1, 2).start(sim);
        cluster.worker(1).host().drift(0.01);
        if (sim.choose("the store is down", 0, 1) == 1) {
            cluster.store().fail();
        }
        sim.runFor(ofMillis(sim.choose("uptime", 1, 60_000)));
        long before = cluster.worker(1).node().tick();

        List<ClusterNode> stopped =
                List.copyOf(sim.choose("the coordinator too", 0, 1) == 1 ? cluster.nodes() : cluster.workers());
        stopped.forEach(ClusterNode::crash);
        firstTicks.clear();
        sim.heal();
        cluster.settle();

        assertThat(firstTicks).isNotEmpty().allSatisfy(tick -> assertThat(tick).isGreaterThanOrEqualTo(before));
    }

    @Tag("L6")
    @SimTest(seeds = 1)
    void norWhenTheCalendarIsSetBack(Simulation sim) {
        Cluster cluster = Cluster.of(game).workers(1).start(sim);
        sim.runFor(ofMinutes(2));
        long before = cluster.worker(1).node().tick();

        cluster.nodes().forEach(ClusterNode::crash);
        sim.setCalendar(Instant.EPOCH);
        sim.heal();
        cluster.settle();

        assertThat(firstTicks.get(1)).isGreaterThanOrEqualTo(before);
    }

    @Tag("L6")
    @SimTest(seeds = 1)
    void aWorkerThatJoinsOthersMakesNoTickSkip(Simulation sim) {
        Cluster cluster = Cluster.of(game).workers(1).start(sim);
        sim.runFor(ofSeconds(10));

        cluster.addWorker();
        sim.runFor(ofSeconds(5));

        long elapsed = sim.now().toMillis() * 60 / 1000;
        assertThat(cluster.worker(1).node().tick()).isBetween(elapsed - 30, elapsed + 2);
    }
}
