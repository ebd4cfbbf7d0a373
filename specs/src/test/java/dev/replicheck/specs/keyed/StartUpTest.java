package dev.replicheck.specs.keyed;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** A world's one entity, which start-up looks for and else spawns. */
@Tag("K8")
class StartUpTest {
    private static final Spawn<Hero> KING = Spawn.of("king", Hero.class).persistent();
    private static final Game GAME = Game.builder()
            .components(Hero.class)
            .onWorkerStart(worker -> {
                if (worker.find("king", Hero.class).isEmpty()) {
                    worker.spawn(KING).add(1);
                }
            })
            .build();

    @SimTest(seeds = 2)
    void thereIsOneAfterEveryKindOfRestart(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        cluster.settle();
        cluster.find("king", Hero.class).onAuthority(it -> it.add(99));
        List<Consumer<Cluster>> restarts = List.of(
                it -> it.redeploy(GAME),
                it -> it.rollOut(GAME.toBuilder().build()),
                it -> it.workers().forEach(worker -> {
                    worker.crash();
                    worker.restart();
                }));

        for (Consumer<Cluster> restart : restarts) {
            cluster.settle();
            restart.accept(cluster);
            cluster.settle();
            assertThat(cluster.all(Hero.class))
                    .extracting(it -> it.latest().gold.get())
                    .containsExactly(100);
        }
        assertThat(sim.warnings()).anyMatch(it -> it.contains("'king'") && it.contains("use findOrSpawn"));
    }

    @SimTest(seeds = 1)
    void aSecondOneThatWasWrittenIsKeptAndIsAnError(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Cluster cluster = Cluster.of(GAME).start(sim);
        cluster.settle();
        cluster.worker(1).crash();
        Worker next = cluster.addWorker();
        sim.runFor(ofSeconds(1));

        next.node().find("king", Hero.class).orElseThrow().add(5);
        cluster.settle();

        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().gold.get())
                .containsExactly(1, 6);
        assertThat(sim.warnings()).anyMatch(it -> it.contains("There are two entities called 'king'"));
    }

    @SimTest(seeds = 1)
    void aStartUpThatDoesNotLookGetsOneForEachWorker(Simulation sim) {
        Game game = Game.builder()
                .components(Hero.class)
                .onWorkerStart(worker -> worker.spawn(KING))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        cluster.settle();

        assertThat(cluster.all(Hero.class)).hasSize(2);
    }
}
