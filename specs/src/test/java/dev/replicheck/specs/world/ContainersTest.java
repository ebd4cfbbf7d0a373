package dev.replicheck.specs.world;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Worker 1 has the world west of x = 100 and worker 2 the rest. Ghosting begins 25 from there, and handing over 5 past. */
@Tag("A5")
class ContainersTest {
    private static final Game GAME = Game.builder()
            .components(Crate.class)
            .containers(Containers.grid(2, 1, 100).margins(25, 5))
            .build();

    private Cluster cluster;
    private Worker west;
    private Worker east;
    private Replicas<Crate> crate;

    @BeforeEach
    void spawnACrateFarInTheWest(Simulation sim) {
        cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        west = cluster.worker(1);
        east = cluster.worker(2);
        crate = cluster.spawn(Crate.named("crate").at(new Vec3(10, 0, 0)).init(it -> it.goods.put("ore", 3)));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void anEntityIsGhostedOnlyWhileItIsNearTheBorder() {
        moveTo(74);
        assertThat(crate).isNotOn(east);

        moveTo(76);
        assertThat(crate).hasAuthority(west).isOn(east);
        assertThat(crate.on(east).goods).containsEntry("ore", 3);

        moveTo(10);
        assertThat(crate).isNotOn(east);
    }

    @SimTest(seeds = 2)
    void anEntityIsHandedOverOnceItIsInsideByTheMargin() {
        moveTo(104);
        assertThat(crate).hasAuthority(west);

        moveTo(106);
        assertThat(crate).hasAuthority(east).hasEpoch(2).isOn(west).hasConverged();
    }

    @SimTest(seeds = 2)
    void anEntityThatPacesAlongTheBorderDoesNotFlap() {
        moveTo(106);

        for (int step = 0; step < 5; step++) {
            moveTo(96);
            moveTo(104);
        }

        assertThat(crate).hasAuthority(east).hasEpoch(2);
    }

    @SimTest(seeds = 2)
    void anEntityThatJumpsFarIsHandedOverWithoutHavingBeenGhosted() {
        moveTo(190);

        assertThat(crate).hasAuthority(east).isNotOn(west);
        assertThat(crate.on(east).goods).containsEntry("ore", 3);
    }

    @SimTest(seeds = 2)
    void anEntityThatCrossedWhileItCouldNotMigrateFollowsOnceItCan(Simulation sim) {
        crate.onAuthority(it -> it.bolted.set(true));
        moveTo(190);
        assertThat(crate).hasAuthority(west);

        crate.onAuthority(it -> it.bolted.set(false));
        sim.runFor(ofSeconds(1));

        assertThat(crate).hasAuthority(east);
    }

    @SimTest(seeds = 2)
    void aCallHandsAnEntityOverWhereverItIs() {
        cluster.handOver(crate, east);
        cluster.settle();

        assertThat(crate).hasAuthority(east).hasEpoch(2).isOn(west);
    }

    @Tag("A6")
    @SimTest(seeds = 2)
    void containersPassToTheWorkersThatRemainAndToThoseThatJoin() {
        moveTo(190);

        east.drain();
        cluster.settle();
        assertThat(crate).hasAuthority(west);

        Worker newcomer = cluster.addWorker();
        cluster.settle();
        assertThat(crate).hasAuthority(newcomer).isNotOn(west);
    }

    private void moveTo(float x) {
        crate.as(TransformComponent.class).onAuthority(it -> it.setPosition(new Vec3(x, 0, 0)));
        cluster.settle();
    }
}
