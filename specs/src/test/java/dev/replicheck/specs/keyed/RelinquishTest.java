package dev.replicheck.specs.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

@Tag("K7")
class RelinquishTest {
    private static final Game GAME = Game.of(Hero.class);

    @SimTest(seeds = 1)
    void aPersistentEntityKeepsItsSaveAndIsBackOnceItsWorkerHasGone(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("bob").start(sim);
        Replicas<Hero> hero = cluster.spawn(Hero.of("ann").persistent());
        cluster.settle();

        hero.onAuthority(RelinquishTest::earnAndRelinquish);
        cluster.client("bob").reconnect();
        cluster.coordinator().crash();
        cluster.coordinator().restart();
        cluster.settle();
        assertThat(hero).isGone();

        cluster.worker(1).crash();
        cluster.settle();
        assertThat(hero.on(cluster.client("bob")).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aKeyedOneIsUnloaded(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Hero> hero = cluster.findOrSpawn(Hero.of("ann"));

        hero.onAuthority(RelinquishTest::earnAndRelinquish);
        cluster.settle();

        assertThat(hero).isUnloaded();
        assertThat(hero.latest().gold.get()).isEqualTo(100);
    }

    private static void earnAndRelinquish(Hero hero) {
        hero.add(100);
        hero.binding().relinquish();
        hero.add(1);
    }
}
