package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import org.junit.jupiter.api.Tag;

/** The example that opens the manual's page on deploys. */
@Tag("D3")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class DeployGuideTest {
    // docs:begin two-builds
    interface Live {
        record Stack(int item, int count) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Next {
        record Stack(int item, int count, int wear) {}

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    @SimTest(seeds = 2)
    void aRollbackLosesNothing(Simulation sim) {
        Cluster cluster =
                Cluster.of(Game.of(Live.Hero.class)).workers(2).players("ann").start(sim);
        cluster.spawn(Spawn.of("hero", Live.Hero.class).persistent().init(it -> it.gold.set(100)));

        cluster.rollOut(Game.of(Next.Hero.class));
        cluster.settle();
        cluster.find("hero", Next.Hero.class).onAuthority(it -> it.bag.put(0, new Next.Stack(7001, 3, 40)));
        cluster.rollBack();
        cluster.settle();
        cluster.find("hero", Live.Hero.class).onAuthority(it -> it.bag.put(0, new Live.Stack(7001, 2)));
        cluster.rollOut(Game.of(Next.Hero.class));
        cluster.settle();

        Next.Hero hero = cluster.find("hero", Next.Hero.class).latest();
        assertThat(hero.coins.get()).isEqualTo(100);
        assertThat(hero.bag.get(0)).isEqualTo(new Next.Stack(7001, 2, 40));
    }
    // docs:end two-builds
}
