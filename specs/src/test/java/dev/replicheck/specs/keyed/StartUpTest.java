package dev.replicheck.specs.keyed;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** A world's one entity, which start-up looks for and else spawns. */
@Tag("K8")
class StartUpTest {
    private static final Spawn<Hero> KING = Spawn.of("king", Hero.class).persistent();
    private static final Game GAME = findElseSpawn(KING);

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

    @SimTest(seeds = 2)
    void alsoWhereTheTwoFirstMeetAfterAHandoverOrARestore(Simulation sim) {
        Game game = findElseSpawn(KING.at(new Vec3(390, 0, 10))).toBuilder()
                .containers(Containers.grid(4, 1, 100))
                .build();
        Cluster cluster = Cluster.of(game).workers(3).start(sim);
        cluster.settle();
        cluster.find("king", Hero.class).onAuthority(it -> it.add(99));
        cluster.settle();

        for (int round = 0; round < 2; round++) {
            cluster.workers().forEach(Worker::crash);
            cluster.workers().forEach(Worker::restart);
            sim.runFor(ofSeconds(4));
        }
        cluster.settle();

        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().gold.get())
                .containsExactly(100);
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
    void namesakesFromOneStartUpAllStay(Simulation sim) {
        Game game = Game.builder()
                .components(Hero.class)
                .onWorkerStart(worker -> {
                    if (worker.all(Hero.class).isEmpty()) {
                        List.of(KING, KING, KING).forEach(worker::spawn);
                    }
                })
                .build();
        Cluster cluster = Cluster.of(game).start(sim);
        cluster.settle();
        List<Replicas<Hero>> first = cluster.all(Hero.class);

        cluster.redeploy(game);
        cluster.settle();

        assertThat(cluster.all(Hero.class)).hasSize(3).isEqualTo(first);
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

    private static Game findElseSpawn(Spawn<Hero> king) {
        return Game.builder()
                .components(Hero.class)
                .onWorkerStart(worker -> {
                    if (worker.find("king", Hero.class).isEmpty()) {
                        worker.spawn(king).add(1);
                    }
                })
                .build();
    }
}
