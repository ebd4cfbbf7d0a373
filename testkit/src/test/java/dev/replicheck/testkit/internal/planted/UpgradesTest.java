package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** Specs for planted faults that assert nothing: in each, one thing differs between two builds. */
@SuppressWarnings("SameNameButDifferent") // Builds of one game share their names.
class UpgradesTest {
    interface First {
        record Stack(int item, int count) {}

        final class Hero extends NetworkBehaviour {
            @Persist(optional = true)
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist(optional = true)
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Larger {
        record Stack(int item, int count, int quality) {}

        final class Hero extends NetworkBehaviour {
            @Persist(optional = true)
            final NetworkVariable<Integer> mana = new NetworkVariable<>(0);

            @Persist(optional = true)
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Fractional {
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Float> gold = new NetworkVariable<>(0f);
        }
    }

    interface Reordered {
        record Stack(int count, int item) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Renamed {
        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
        }
    }

    @SavedAs(value = "Champion", formerly = "Hero")
    static final class Champion extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    private static final Game FIRST = Game.of(First.Hero.class);
    private static final Spawn<First.Hero> HERO = Spawn.of("hero", First.Hero.class)
            .init(it -> {
                it.gold.set(100);
                it.bag.put(0, new First.Stack(7001, 3));
            });

    @SimTest(seeds = 1)
    void anOlderWorkerHoldsAHeroForAWhile(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Larger.Hero.class)).workers(2).start(sim);
        Replicas<Larger.Hero> hero =
                cluster.spawn(Spawn.of("hero", Larger.Hero.class).init(it -> {
                    it.mana.set(5);
                    it.bag.put(0, new Larger.Stack(1, 2, 9));
                }));
        cluster.rollOut(FIRST);
        cluster.settle();
        hero.as(First.Hero.class).onAuthority(it -> it.bag.put(0, new First.Stack(1, 3)));
        cluster.worker(2).upgrade(Game.of(Larger.Hero.class));
        cluster.worker(1).upgrade(Game.of(Larger.Hero.class));
    }

    @SimTest(seeds = 1)
    void aBuildSavesWhatItDoesNotKnow(Simulation sim) {
        Cluster cluster = savedThenDeployed(sim, Larger.Hero.class);
        cluster.find("hero", Larger.Hero.class).onAuthority(it -> it.mana.set(1));
    }

    @SimTest(seeds = 1)
    void aNumberChangesItsType(Simulation sim) {
        savedThenDeployed(sim, Fractional.Hero.class);
    }

    @SimTest(seeds = 1)
    void aRecordIsReordered(Simulation sim) {
        savedThenDeployed(sim, Reordered.Hero.class);
    }

    @SimTest(seeds = 1)
    void aBehaviourIsRenamed(Simulation sim) {
        savedThenDeployed(sim, Champion.class);
    }

    @SimTest(seeds = 1)
    void aRenameIsRolledBackAndOutAgain(Simulation sim) {
        Cluster cluster = savedThenDeployed(sim, Renamed.Hero.class);
        Replicas<Renamed.Hero> hero = cluster.find("hero", Renamed.Hero.class);
        hero.onAuthority(it -> it.coins.set(101));
        deploy(cluster, FIRST);
        hero.onAuthority(it -> it.coins.set(555));
        deploy(cluster, Game.of(Renamed.Hero.class));
    }

    private static Cluster savedThenDeployed(Simulation sim, Class<? extends Component> next) {
        Cluster cluster = Cluster.of(FIRST).start(sim);
        cluster.spawn(HERO.persistent());
        deploy(cluster, Game.of(next));
        return cluster;
    }

    private static void deploy(Cluster cluster, Game build) {
        cluster.settle();
        cluster.redeploy(build);
        cluster.settle();
    }
}
