package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import org.junit.jupiter.api.Tag;

/** A field is renamed without its former name, and gets that a deploy too late. */
@Tag("D2")
class ForgottenNameTest {
    static final class Hero extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @SavedAs("Hero")
    static final class Forgot extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
    }

    @SavedAs("Hero")
    static final class Late extends NetworkBehaviour {
        @Persist(formerly = "gold")
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
    }

    @SavedAs("Hero")
    static final class Both extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    private static final String FORGOTTEN = "helps only entities that this build has not had yet";
    private static final String TOO_LATE = "Hero.coins of 'ann' keeps its own value, not that of Hero.gold";
    private static final String WAY_OUT = "declare Hero.gold again";

    @SimTest(seeds = 1)
    void eachRestoreSaysWhereTheValueIsAndHowToGetIt(Simulation sim) {
        Redeploys game = new Redeploys(sim, Hero.class, it -> it.gold.set(100));

        game.deploy(Forgot.class).coins.set(5);
        assertThat(sim.warnings()).singleElement().asString().contains(FORGOTTEN, WAY_OUT);

        game.deploy(Late.class).coins.set(6);
        assertThat(sim.warnings()).last().asString().contains(TOO_LATE, WAY_OUT);

        Both hero = game.deploy(Both.class);
        assertThat(hero.gold.get()).isEqualTo(100);
        assertThat(hero.coins.get()).isEqualTo(6);
    }

    @SimTest(seeds = 1)
    void soDoesARollingDeploy(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Hero.class)).workers(2).start(sim);
        cluster.spawn(Spawn.of("ann", Hero.class).persistent().init(it -> it.gold.set(100)));

        cluster.rollOut(Game.of(Forgot.class));
        cluster.settle();
        assertThat(sim.warnings()).anyMatch(it -> it.contains(FORGOTTEN));

        cluster.rollOut(Game.of(Late.class));
        cluster.settle();
        assertThat(sim.warnings()).anyMatch(it -> it.contains(TOO_LATE));

        cluster.rollOut(Game.of(Both.class));
        cluster.settle();
        assertThat(cluster.find("ann", Both.class).latest().gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aFormerNameThatComesInTimeIsNotWarnedOf(Simulation sim) {
        Redeploys game = new Redeploys(sim, Hero.class, it -> it.gold.set(100));

        assertThat(game.deploy(Late.class).coins.get()).isEqualTo(100);
        assertThat(sim.warnings()).isEmpty();
    }
}
