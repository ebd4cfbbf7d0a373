package dev.replicheck.specs.keyed;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag("K3")
class AvatarTest {
    private static final Game GAME =
            Game.builder().components(Hero.class).avatar(Hero::of).build();

    @SimTest(seeds = 1)
    @Tag("sockets")
    void itIsLoadedAtLoginAndUnloadedWhenThePlayerLeaves(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        Replicas<Hero> hero = cluster.keyed("hero/ann", Hero.class);
        hero.onAuthority(it -> it.add(100));
        cluster.settle();

        cluster.client("ann").leave();
        cluster.settle();
        assertThat(hero).isUnloaded();

        Client ann = cluster.join("ann");
        cluster.settle();
        assertThat(hero.on(ann).gold.get()).isEqualTo(100);
        assertThat(hero.on(ann).owner()).contains("ann");
    }

    @SimTest(seeds = 3)
    void aPlayerWhoReturnsWhileItIsBeingUnloadedGetsIt(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        Replicas<Hero> hero = cluster.keyed("hero/ann", Hero.class);
        cluster.settle();
        cluster.store().slow(ofMillis(200));

        hero.onAuthority(it -> it.add(100));
        cluster.client("ann").leave();
        sim.runUntil("it freezes", () -> !hero.hasAuthority());
        Client ann = cluster.join("ann");
        cluster.settle();

        assertThat(hero.on(ann).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void oneThatIsLoadedWhileItsPlayerIsAwayIsUnloadedAgain(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);

        Replicas<Hero> hero = cluster.findOrSpawn(Hero.of("ann").owner("ann"));
        hero.onAuthority(it -> it.add(100));
        cluster.handOver(hero, cluster.worker(2));
        cluster.settle();

        assertThat(hero).isUnloaded();
        assertThat(hero.latest().gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void anEntityThatHadTheKeyFirstBecomesThePlayers(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<Hero> here = cluster.findOrSpawn(Hero.of("ann").on("worker-2"));
        Replicas<Hero> away = cluster.findOrSpawn(Hero.of("bob"));
        away.unload();
        cluster.settle();

        cluster.join("ann");
        cluster.join("bob");
        cluster.settle();

        assertThat(here.latest().owner()).contains("ann");
        assertThat(away.latest().owner()).contains("bob");
    }

    @SimTest(seeds = 1)
    @Tag("K1")
    void aKeyWithTheIdOfAnotherIsRefusedAndTakesNothingOfIt(Simulation sim) {
        String first = "cjaeoelhdfoahame";
        String second = "ghhfgjpoafhobonh";
        assertThat(EntityId.ofKey("account/" + first)).isEqualTo(EntityId.ofKey("account/" + second));
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Game game = Game.builder()
                .components(Hero.class)
                .avatar(player -> Spawn.of("account/" + player, Hero.class))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).players(first).start(sim);
        cluster.settle();

        cluster.join(second);
        cluster.settle();

        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().owner().orElseThrow())
                .containsExactly(first);
        assertThat(sim.warnings())
                .anyMatch(it -> it.contains("The key 'account/" + second + "' cannot be used, since 'account/" + first
                        + "' has the same id"));
    }

    @SimTest(seeds = 1)
    @Tag("K4")
    void playersWhoAreAwayAreInNoNodesTables(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        cluster.settle();
        List<?> before = cluster.nodes().stream().map(ClusterNode::census).toList();

        List<Client> others = IntStream.range(0, 10)
                .mapToObj(i -> cluster.join("player-" + i))
                .toList();
        cluster.settle();
        assertThat(cluster.all(Hero.class)).hasSize(11);
        others.forEach(Client::leave);
        cluster.settle();

        assertThat(cluster.nodes().stream().map(ClusterNode::census).toList()).isEqualTo(before);
    }
}
