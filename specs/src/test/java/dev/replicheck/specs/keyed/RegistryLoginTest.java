package dev.replicheck.specs.keyed;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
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
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;

/**
 * A login without keys in a world of containers, as games of release 0.1.0 were told to write it: a registry without a
 * position holds a reference to each hero.
 */
@Tag("K5")
class RegistryLoginTest {
    static final class Registry extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, EntityRef<Knight>> knights = new NetworkMap<>();

        final Rpc2<String, EntityRef<Knight>> enter =
                Rpc.toAuthority().fromWorkersOnly().handle((player, knight, call) -> knights.put(player, knight));
    }

    static final class Knight extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    private static final Game GAME = Game.builder()
            .components(Registry.class, Knight.class)
            .containers(Containers.grid(4, 1, 100))
            .onWorkerStart(worker -> worker.onPlayer(event -> {
                if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
                    logIn(worker, event.player());
                }
            }))
            .build();

    @SimTest(seeds = 6)
    void theRegistryIsThereForALoginAfterARedeployACrashOrAStop(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        cluster.spawn(Spawn.of("registry", Registry.class).persistent());
        cluster.join("ann");
        cluster.settle();
        cluster.find("ann's knight", Knight.class).onAuthority(it -> it.gold.set(100));
        cluster.settle();

        switch (sim.choose("outage", 1, 3)) {
            case 1 -> cluster.redeploy(GAME);
            case 2 -> cluster.workers().forEach(Worker::restart);
            default -> {
                cluster.workers().forEach(Worker::stop);
                sim.runFor(ofSeconds(2));
                cluster.addWorker();
            }
        }
        cluster.settle();

        assertThat(cluster.all(Knight.class)).map(it -> it.latest().gold.get()).containsExactly(100);
    }

    private static void logIn(WorkerNode worker, String player) {
        Registry registry = worker.find("registry", Registry.class).orElseThrow();
        if (!registry.knights.containsKey(player)) {
            Knight knight = worker.spawn(Spawn.of(player + "'s knight", Knight.class)
                    .owner(player)
                    .at(new Vec3(350, 0, 10))
                    .persistent());
            registry.enter.call(player, knight.ref());
        }
    }
}
