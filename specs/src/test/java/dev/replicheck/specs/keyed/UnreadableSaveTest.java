package dev.replicheck.specs.keyed;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

/** A build that cannot bring a saved hero to life must not take it for a new player's. */
class UnreadableSaveTest {
    static final class Banner extends Component {
        private final boolean isBroken;

        Banner(boolean isBroken) {
            this.isBroken = isBroken;
        }

        @Override
        protected void activate() {
            if (isBroken) {
                throw new IllegalStateException("torn");
            }
        }
    }

    @SimTest(seeds = 1)
    @Tag("K3")
    void anAvatarWaitsForACorrectedBuild(Simulation sim) {
        annWaitsAndBobPlays(sim, Game.builder().avatar(UnreadableSaveTest::heroOf));
    }

    @SimTest(seeds = 1)
    @Tag("K5")
    void soDoesALoginWithoutKeys(Simulation sim) {
        annWaitsAndBobPlays(
                sim,
                Game.builder()
                        .onWorkerStart(worker -> worker.onPlayer(event -> {
                            String player = event.player();
                            if (event.kind() == PlayerEvent.Kind.ASSIGNED
                                    && worker.find("hero/" + player, Hero.class).isEmpty()) {
                                worker.spawn(heroOf(player).owner(player).persistent());
                            }
                        })));
    }

    private static void annWaitsAndBobPlays(Simulation sim, Game.Builder game) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Game sound = game.components(Hero.class)
                .component(Banner.class, node -> new Banner(false))
                .build();
        Cluster cluster = Cluster.of(sound).players("ann").start(sim);
        cluster.settle();
        Replicas<Hero> ann = cluster.find("hero/ann", Hero.class);
        ann.onAuthority(it -> it.add(100));
        cluster.settle();

        cluster.redeploy(game.component(Banner.class, node -> new Banner(true)).build());
        cluster.join("bob");
        sim.runFor(ofSeconds(20));
        assertThat(cluster.all(Hero.class)).extracting(Replicas::name).containsExactly("hero/bob");

        cluster.redeploy(sound);
        cluster.settle();
        assertThat(cluster.all(Hero.class)).hasSize(2);
        assertThat(ann.on(cluster.client("ann")).gold.get()).isEqualTo(100);
    }

    private static Spawn<Hero> heroOf(String player) {
        return player.equals("ann") ? Hero.of(player).with(Banner.class) : Hero.of(player);
    }
}
