package dev.replicheck.specs.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** The examples of the manual's page on writing a game. */
class GameGuideTest {
    // docs:begin game-behaviour
    static final class Hero extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, Integer> pack = new NetworkMap<>();

        @VisibleTo(Audience.OWNER)
        final NetworkVariable<Integer> health = new NetworkVariable<>(50);

        final Rpc<String> eat = Rpc.toAuthority().handle(this::onEat);

        private void onEat(String food, RpcContext context) {
            if (pack.remove(food) != null) {
                health.set(health.get() + 10);
            }
        }
    }
    // docs:end game-behaviour

    // docs:begin game-definition
    static final Game GAME = Game.builder()
            .components(Hero.class)
            .containers(Containers.grid(4, 4, 100))
            .interest(50, 60)
            .avatar(player -> Spawn.of("hero/" + player, Hero.class)
                    .at(new Vec3(10, 0, 10))
                    .init(hero -> hero.pack.put("apple", 1)))
            .build();
    // docs:end game-definition

    // docs:begin game-spec
    @SimTest(seeds = 20)
    void anAppleIsEatenOnce(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        cluster.settle();
        Replicas<Hero> hero = cluster.keyed("hero/alice", Hero.class);

        hero.runOn(alice, it -> it.eat.call("apple"));
        cluster.handOver(hero, cluster.worker(2));
        alice.reconnect();
        cluster.settle();

        assertThat(hero.on(alice).pack).isEmpty();
        assertThat(hero.on(alice).health.get()).isEqualTo(60);
    }
    // docs:end game-spec
}
