package mygame;

import static dev.replicheck.testkit.Faults.*;
import static java.time.Duration.*;

import dev.replicheck.runtime.*;
import dev.replicheck.testkit.*;
import dev.replicheck.testkit.cluster.*;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Avatars that move at each tick, across containers and in and out of each other's view. */
class Walkers {
    private static final List<String> PLAYERS = List.of("ann", "bob", "cy", "di");

    static final class Walker extends NetworkBehaviour {
        final NetworkVariable<Integer> stepsLeft = new NetworkVariable<>(0);

        @Override
        protected void onNetworkTick(Duration delta) {
            int left = stepsLeft.get();
            if (left != 0) {
                TransformComponent transform = entity().get(TransformComponent.class);
                transform.setPosition(transform.position().plus(new Vec3(Integer.signum(left), 0, 0)));
                stepsLeft.set(left - Integer.signum(left));
            }
        }
    }

    private static final Game GAME = Game.builder()
            .components(Walker.class)
            .containers(Containers.grid(4, 1, 50))
            .interest(50, 60)
            .build();

    @SimTest
    void passing(Simulation sim) {
        Cluster cluster = Cluster.of(GAME)
                .workers(2)
                .players(PLAYERS.toArray(String[]::new))
                .links(Links.wifi())
                .start(sim);
        List<Replicas<Walker>> walkers = new ArrayList<>();
        for (String player : PLAYERS) {
            Vec3 start = new Vec3(40 + 40 * walkers.size(), 0, 10);
            walkers.add(cluster.spawn(Spawn.of(player + "'s avatar", Walker.class).owner(player).at(start)));
        }
        cluster.settle();

        sim.explore()
                .pace(ofMillis(250))
                .action("walk", step -> {
                    Replicas<Walker> walker = step.pick(walkers);
                    int steps = step.between(-40, 40);
                    walker.onAuthority(it -> it.stepsLeft.set(steps));
                })
                .faults(cluster.reconnects(), partitions())
                .runFor(ofSeconds(5));
    }
}
