package dev.replicheck.specs.keyed;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

@Tag("K6")
class AbsentOwnerTest {
    private static final Game GAME = Game.of(Hero.class);

    @SimTest(seeds = 1)
    void whatIsSpawnedForOrGivenToAPlayerWhoHasLeftDespawns(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        Replicas<Hero> gift = cluster.spawn("gift", Hero.class);
        cluster.client("ann").leave();
        sim.runFor(ofMillis(100));

        Replicas<Hero> late = cluster.spawn(Hero.of("ann").owner("ann").on("worker-2"));
        gift.onAuthority(it -> it.binding().setOwner("ann"));
        cluster.settle();

        assertThat(late).isGone();
        assertThat(gift).isGone();
    }

    @SimTest(seeds = 1)
    void soDoesWhatMovesAtOnceToAWorkerThatNeverSawThePlayer(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("ann").start(sim);
        cluster.client("ann").leave();
        cluster.settle();
        cluster.addWorker();
        cluster.settle();

        Replicas<Hero> late = cluster.spawn(Hero.of("ann").owner("ann").on("worker-1"));
        cluster.handOver(late, cluster.worker(2));
        cluster.settle();

        assertThat(late).isGone();
    }

    @SimTest(seeds = 1)
    void whatWaitsForAPlayerWhoHasYetToJoinDoesSoForFiveMinutesWhereverItMoves(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<Hero> claimed = cluster.spawn(Hero.of("ann").owner("ann"));
        Replicas<Hero> unclaimed = cluster.spawn(Hero.of("bob").owner("bob"));

        sim.runFor(ofSeconds(290));
        assertThat(unclaimed.exists()).isTrue();
        cluster.handOver(unclaimed, cluster.worker(2));
        Client ann = cluster.join("ann");
        sim.runFor(ofSeconds(15));

        assertThat(claimed).isOn(ann);
        assertThat(unclaimed).isGone();
    }

    @SimTest(seeds = 1)
    void theWaitIsNoShorterWhenARestartMakesTheTickCountSkip(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<Hero> unclaimed = cluster.spawn(Hero.of("bob").owner("bob").on("worker-1"));
        sim.runFor(ofSeconds(291));

        // The new coordinator has had no report, so it starts the second worker past all that it had reserved.
        cluster.worker(1).pause();
        cluster.coordinator().restart();
        cluster.worker(2).restart();
        sim.runFor(ofSeconds(1));
        cluster.worker(1).resume();
        sim.runFor(ofSeconds(5));
        assertThat(unclaimed.exists()).isTrue();

        sim.runFor(ofSeconds(5));
        assertThat(unclaimed).isGone();
    }

    @SimTest(seeds = 1)
    void whatAPlayerLetGoOfAndTakesAgainInALaterSessionStays(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("ann").start(sim);
        Replicas<Hero> horse = cluster.spawn(Spawn.of("horse", Hero.class).owner("ann"));
        cluster.settle();
        horse.onAuthority(it -> it.binding().setOwner(null));
        cluster.settle();
        cluster.client("ann").leave();
        cluster.settle();
        cluster.join("ann");
        cluster.settle();

        horse.onAuthority(it -> it.binding().setOwner("ann"));
        cluster.settle();
        cluster.client("ann").reconnect();
        cluster.settle();

        assertThat(horse).isOn(cluster.client("ann"));
    }
}
