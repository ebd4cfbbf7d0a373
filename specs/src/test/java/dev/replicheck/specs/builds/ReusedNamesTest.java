package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import org.junit.jupiter.api.Tag;

/** Chains and swaps of names. */
@Tag("D2")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class ReusedNamesTest {
    interface First {
        record Spot(int x, int y) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<Integer> gems = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<Spot> home = new NetworkVariable<>(new Spot(0, 0));
        }
    }

    interface Coins {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
        }
    }

    interface Money {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = {"coins", "gold"})
            final NetworkVariable<Integer> money = new NetworkVariable<>(0);
        }
    }

    interface Forgetful {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "coins")
            final NetworkVariable<Integer> money = new NetworkVariable<>(0);
        }
    }

    interface Reused {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
        }
    }

    interface Shown {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
        }
    }

    interface Swapped {

        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gems")
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist(formerly = "gold")
            final NetworkVariable<Integer> gems = new NetworkVariable<>(0);
        }
    }

    interface Turned {
        record Spot(
                @Persist(formerly = "y") int x,
                @Persist(formerly = "x") int y) {}

        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Spot> home = new NetworkVariable<>(new Spot(0, 0));
        }
    }

    @SimTest(seeds = 1)
    void aChainIsFollowedFromAnyBuildToAnyOther(Simulation sim) {
        Redeploys game = withAHundredGold(sim);
        game.deploy(Money.Hero.class).money.set(200);
        Coins.Hero second = game.deploy(Coins.Hero.class);
        second.coins.set(second.coins.get() + 30);
        First.Hero first = game.deploy(First.Hero.class);
        first.gold.set(first.gold.get() + 4);

        assertThat(game.deploy(Money.Hero.class).money.get()).isEqualTo(234);
    }

    @SimTest(seeds = 1)
    void aChainThatLacksItsFirstNameIsWarnedOfAndKeepsTheValue(Simulation sim) {
        Redeploys game = withAHundredGold(sim);
        game.deploy(Forgetful.Hero.class);

        assertThat(sim.warnings()).anyMatch(it -> it.contains("'ann'") && it.contains("money seems to be Hero.gold"));
        assertThat(game.deploy(First.Hero.class).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aRecordFromBeforeANameChangedHandsIsRefused(Simulation sim) {
        Redeploys game = withAHundredGold(sim);

        assertThat(game.refusalBy(Reused.Hero.class))
                .contains("'ann'", "Hero.gold may be the one that became Hero.coins");
        game.deploy(First.Hero.class);
        assertThat(game.refusalBy(Swapped.Hero.class)).contains("Hero.gold may be the one that became Hero.gems");
        game.deploy(First.Hero.class);
        assertThat(game.refusalBy(Turned.Hero.class)).contains("Hero.home", "y may be the one that became x");
        assertThat(game.deploy(First.Hero.class).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void oneFromAfterTheRenameIsReadButNotByTheFirstBuild(Simulation sim) {
        Redeploys game = withAHundredGold(sim);
        game.deploy(Coins.Hero.class);

        Reused.Hero hero = game.deploy(Reused.Hero.class);
        assertThat(hero.coins.get()).isEqualTo(100);
        assertThat(hero.gold.get()).isZero();
        assertThat(game.refusalBy(First.Hero.class)).contains("Hero.gold may be the one that became Hero.coins");
        assertThat(game.deploy(Coins.Hero.class).coins.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aFieldThatIsNotSavedLeavesTheValueToTheOneThatHadItsName(Simulation sim) {
        assertThat(withAHundredGold(sim).deploy(Shown.Hero.class).coins.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void aClientThatWouldMixThemUpIsRefused(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Reused.Hero.class)).start(sim);
        Client ann = cluster.join(Player.named("ann").game(Game.of(First.Hero.class)));

        sim.runUntil("the refusal", () -> ann.refusal().isPresent());
        assertThat(ann.refusal().orElseThrow()).contains("Hero.gold may be the one that became Hero.coins");
    }

    private static Redeploys withAHundredGold(Simulation sim) {
        return new Redeploys(sim, First.Hero.class, it -> it.gold.set(100));
    }
}
