package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;

/** A spec for planted faults that asserts nothing: entities cross a border, and one is placed against its position. */
class PlacesTest {
    @SimTest(seeds = 1)
    void cratesMoveAndArePlaced(Simulation sim) {
        Game game = Game.builder()
                .components(Crate.class)
                .containers(Containers.grid(2, 1, 100))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Spawn<Crate> inTheWest = Spawn.of("crate", Crate.class).at(new Vec3(10, 0, 0));
        cluster.spawn(inTheWest).as(TransformComponent.class).onAuthority(it -> it.setPosition(new Vec3(190, 0, 0)));
        cluster.spawn(inTheWest.on("worker-2"));
        cluster.settle();
        cluster.addWorker();
    }
}
