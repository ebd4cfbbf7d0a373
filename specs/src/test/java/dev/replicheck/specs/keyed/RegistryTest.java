package dev.replicheck.specs.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A login that keeps each hero's reference in an entity which every worker holds. */
@Tag("K5")
class RegistryTest {
    static final class Registry extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, EntityRef<Hero>> heroes = new NetworkMap<>();

        final Rpc2<String, EntityRef<Hero>> enter =
                Rpc.toAuthority().fromWorkersOnly().handle((player, hero, call) -> heroes.put(player, hero));
    }

    private static final Game GAME = Game.builder()
            .components(Hero.class, Registry.class)
            .containers(Containers.grid(2, 1, 100))
            .onWorkerStart(worker -> {
                if (worker.all(Registry.class).isEmpty()) {
                    worker.spawn(Spawn.of("registry", Registry.class).persistent());
                }
                worker.onPlayer(event -> {
                    if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
                        logIn(worker, event.player());
                    }
                });
            })
            .build();

    private static void logIn(WorkerNode worker, String player) {
        Registry registry = worker.find("registry", Registry.class).orElseThrow();
        EntityRef<Hero> known = registry.heroes.get(player);
        if (known != null) {
            worker.whenResolved(known, Hero.class, hero -> hero.earn.call(1));
        } else {
            Hero hero = worker.spawn(
                    Hero.of(player).owner(player).at(new Vec3(190, 0, 10)).persistent());
            registry.enter.call(player, hero.ref());
        }
    }

    @SimTest(seeds = 3)
    void theHeroIsResolvedAfterARedeployAndAPowerCut(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        cluster.settle();

        cluster.redeploy(GAME);
        cluster.settle();
        List<ClusterNode> nodes = cluster.nodes();
        nodes.forEach(ClusterNode::crash);
        nodes.forEach(ClusterNode::restart);
        cluster.settle();

        assertThat(cluster.all(Registry.class)).hasSize(1);
        assertThat(cluster.all(Hero.class))
                .singleElement()
                .matches(it -> it.latest().gold.get() >= 2);
    }
}
