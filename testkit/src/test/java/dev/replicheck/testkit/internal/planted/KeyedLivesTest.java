package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** Specs that assert nothing, in which {@link PlantedFault}s of loads, unloads and logins show. */
class KeyedLivesTest {
    static final class Purse extends NetworkBehaviour {
        @Persist(optional = true)
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    private static final Game GAME = Game.builder()
            .components(Purse.class)
            .avatar(player -> Spawn.of("purse/" + player, Purse.class))
            .build();

    @SimTest(seeds = 1)
    void pursesAreLoadedAndUnloaded(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        cluster.findOrSpawn(Spawn.of("guild", Purse.class).on("worker-1"));
        cluster.settle();
        cluster.findOrSpawn(Spawn.of("guild", Purse.class).on("worker-2"));

        cluster.keyed("purse/ann", Purse.class).onAuthority(it -> it.gold.set(100));
        cluster.client("ann").leave();
        sim.runFor(ofSeconds(150));
        cluster.join("ann");
        cluster.settle();
        cluster.client("ann").leave();
        cluster.settle();

        cluster.spawn(Spawn.of("late pet", Purse.class).owner("ann"));
    }

    @SimTest(seeds = 1)
    void aPlayerReturnsWhileTheirChestsWorkerIsDown(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Purse.class)).start(sim);
        cluster.spawn(Spawn.of("chest", Purse.class).owner("ann").persistent());
        Replicas<Purse> statue = cluster.spawn(Spawn.of("statue", Purse.class).persistent());
        cluster.settle();
        statue.onAuthority(it -> {
            it.gold.set(1);
            it.binding().relinquish();
        });
        cluster.settle();

        cluster.worker(1).crash();
        cluster.addWorker();
        sim.runFor(ofSeconds(1));
        cluster.join("ann");
    }
}
