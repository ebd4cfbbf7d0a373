package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("D2")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class RenamesTest {
    interface First {

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
        }
    }

    interface Coins {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
        }
    }

    @SavedAs(value = "Knight", formerly = "Hero")
    static final class Knight extends NetworkBehaviour {
        @Persist(formerly = "gold")
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
    }

    static final class Champion extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    static final class Purse extends NetworkBehaviour {
        @Persist(formerly = "Hero.gold")
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
    }

    interface Purseless {

        final class Hero extends NetworkBehaviour {}
    }

    interface Staff {
        enum Kind {
            SWORD,
            STAFF
        }

        record Stack(Kind kind, int count) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Wand {
        enum Kind {
            SWORD,
            @Persist(formerly = "STAFF")
            WAND
        }

        record Stack(Kind kind, @Persist(formerly = "count") int amount) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Amount {
        record Stack(Staff.Kind kind, int amount) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    interface Rod {
        enum Kind {
            SWORD,
            ROD
        }

        record Stack(Kind kind, int count) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();
        }
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aRenamedFieldIsFollowedThroughARollback(Simulation sim) {
        Redeploys game = new Redeploys(sim, First.Hero.class, it -> it.gold.set(100));
        assertThat(game.deploy(Coins.Hero.class).coins.get()).isEqualTo(100);

        First.Hero rolledBack = game.deploy(First.Hero.class);
        assertThat(rolledBack.gold.get()).isEqualTo(100);
        rolledBack.gold.set(555);

        assertThat(game.deploy(Coins.Hero.class).coins.get()).isEqualTo(555);
    }

    @SimTest(seeds = 1)
    void soIsARenamedClass(Simulation sim) {
        Redeploys game = new Redeploys(sim, First.Hero.class, it -> it.gold.set(100));
        game.deploy(Knight.class).coins.set(101);

        First.Hero rolledBack = game.deploy(First.Hero.class);
        assertThat(rolledBack.gold.get()).isEqualTo(101);
        rolledBack.gold.set(555);

        assertThat(game.deploy(Knight.class).coins.get()).isEqualTo(555);
    }

    @SimTest(seeds = 1)
    @Tag("D8")
    void soIsAFieldThatMovesToAComponentWhichTheEntityGains(Simulation sim) {
        Game split = Game.builder()
                .components(Purseless.Hero.class, Purse.class)
                .addTo(Purseless.Hero.class, Purse.class)
                .build();
        Redeploys game = new Redeploys(sim, First.Hero.class, it -> it.gold.set(100));
        assertThat(game.deploy(split, Purse.class).coins.get()).isEqualTo(100);

        First.Hero rolledBack = game.deploy(First.Hero.class);
        assertThat(rolledBack.gold.get()).isEqualTo(100);
        rolledBack.gold.set(555);

        assertThat(game.deploy(split, Purse.class).coins.get()).isEqualTo(555);
    }

    @SimTest(seeds = 1)
    void soAreARecordsComponentAndAConstant(Simulation sim) {
        Redeploys game =
                new Redeploys(sim, Staff.Hero.class, it -> it.bag.put(0, new Staff.Stack(Staff.Kind.STAFF, 3)));

        assertThat(game.deploy(Wand.Hero.class).bag).containsOnly(entry(0, new Wand.Stack(Wand.Kind.WAND, 3)));
        assertThat(game.deploy(Staff.Hero.class).bag).containsOnly(entry(0, new Staff.Stack(Staff.Kind.STAFF, 3)));
    }

    @SimTest(seeds = 2)
    void renamesAreFollowedBetweenRunningBuilds(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(First.Hero.class)).players("olga").start(sim);
        Worker renamed = cluster.addWorker(Game.of(Knight.class));
        cluster.settle();
        renamed.node().spawn(Spawn.of("ann", Knight.class).persistent().init(it -> it.coins.set(100)));
        cluster.settle();
        Replicas<First.Hero> ann = cluster.find("ann", First.Hero.class);

        cluster.handOver(ann, cluster.worker(1));
        cluster.settle();
        ann.onAuthority(it -> it.gold.set(it.gold.get() + 455));
        cluster.settle();

        assertThat(ann.on(cluster.client("olga")).gold.get()).isEqualTo(555);
        assertThat(renamed.node().find("ann", Knight.class).orElseThrow().coins.get())
                .isEqualTo(555);
    }

    @SimTest(seeds = 1)
    @Tag("K2")
    void aSpecReadsAKeyThatWasUnloadedBeforeOrAfterARollout(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(First.Hero.class)).workers(2).start(sim);
        List<Replicas<First.Hero>> heroes = Stream.of("ann", "bo")
                .map(key -> cluster.findOrSpawn(Spawn.of(key, First.Hero.class).init(it -> it.gold.set(100))))
                .toList();
        heroes.get(0).unload();
        cluster.settle();
        cluster.rollOut(Game.of(Knight.class));
        cluster.settle();
        heroes.get(1).unload();
        cluster.settle();

        assertThat(heroes).allSatisfy(hero -> {
            assertThat(hero.latest().gold.get()).isEqualTo(100);
            assertThat(hero.as(Knight.class).latest().coins.get()).isEqualTo(100);
        });
        cluster.rollBack();
        cluster.settle();
        assertThat(heroes)
                .allSatisfy(hero -> assertThat(hero.latest().gold.get()).isEqualTo(100));
    }

    @SimTest(seeds = 1)
    void aClassThatIsRenamedWithoutItsFormerNameIsRefused(Simulation sim) {
        Redeploys game = new Redeploys(sim, First.Hero.class, it -> it.gold.set(100));

        assertThat(game.refusalBy(Champion.class))
                .contains("'ann'", "Champion seems to be Hero renamed", "formerly = \"Hero\"");
        assertThat(game.deploy(First.Hero.class).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void soAreARecordsComponentAndAConstantInUse(Simulation sim) {
        Redeploys game =
                new Redeploys(sim, Staff.Hero.class, it -> it.bag.put(0, new Staff.Stack(Staff.Kind.STAFF, 3)));

        assertThat(game.refusalBy(Amount.Hero.class)).contains("Hero.bag", "count went as amount came");
        game.deploy(Staff.Hero.class);
        assertThat(game.refusalBy(Rod.Hero.class)).contains("Kind has no constant STAFF");
        assertThat(game.deploy(Staff.Hero.class).bag).hasSize(1);
    }

    @SimTest(seeds = 1)
    void aNewTypeThatOnlyLooksLikeAnotherSurvivesARollback(Simulation sim) {
        Cluster cluster = Cluster.of(New.GAME).start(sim);
        Replicas<New.Pet> cat =
                cluster.spawn(Spawn.of("cat", New.Pet.class).persistent().init(it -> it.gold.set(3)));

        for (Game build : List.of(Old.GAME, Old.GAME, New.GAME)) {
            cluster.settle();
            cluster.redeploy(build);
        }
        cluster.settle();

        assertThat(cat.latest().gold.get()).isEqualTo(3);
    }
}
