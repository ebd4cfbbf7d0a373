package dev.replicheck.specs.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;

@Tag("V10")
class CrossingBetweenBuildsTest {
    interface Old {
        final class Scout extends NetworkBehaviour {
            int waves;
            final Rpc0 wave = Rpc.toClients().handle(call -> waves++);
        }
    }

    interface New {
        final class Scout extends NetworkBehaviour {
            final NetworkVariable<Integer> stamina = new NetworkVariable<>(0);
            final Rpc0 wave = Rpc.toClients().handle(call -> {});

            @Override
            protected void onGainedAuthority() {
                entity().get(TransformComponent.class).setPosition(new Vec3(100, 0, 0));
                wave.call();
            }
        }
    }

    @SimTest(seeds = 1)
    void anEntityThatLeavesAViewAsAnotherBuildTakesItOverIsStillHeard(Simulation sim) {
        Cluster cluster = Cluster.of(ranged(Old.Scout.class)).players("ann").start(sim);
        cluster.spawn(Spawn.of("avatar", Old.Scout.class).owner("ann").at(Vec3.ZERO));
        Replicas<Old.Scout> scout =
                cluster.spawn(Spawn.of("scout", Old.Scout.class).at(Vec3.ZERO));
        Worker newer = cluster.addWorker(ranged(New.Scout.class));
        cluster.settle();
        Old.Scout hers = scout.on(cluster.client("ann"));

        cluster.handOver(scout, newer);
        cluster.settle();

        assertThat(scout.isOn(cluster.client("ann"))).isFalse();
        assertThat(hers.waves).isEqualTo(1);
    }

    private static Game ranged(Class<? extends NetworkBehaviour> scout) {
        return Game.builder().components(scout).interest(20, 30).build();
    }
}
