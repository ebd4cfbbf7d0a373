package dev.replicheck.specs.world;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Link;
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

    @SimTest(seeds = 1)
    void aPlacementOutlastsAChangeOfWorkers() {
        cluster.handOver(crate, east);
        Replicas<Crate> guest =
                cluster.spawn(Crate.named("guest").at(new Vec3(190, 0, 0)).on(west.name()));
        cluster.settle();

        cluster.addWorker();
        cluster.settle();

        assertThat(crate).hasAuthority(east).hasEpoch(2);
        assertThat(guest).hasAuthority(west).hasEpoch(1);
    }

    @Tag("D10")
    @SimTest(seeds = 2)
    void aPlacedEntityReturnsToItsWorkerAfterADrainOrADeploy() {
        cluster.handOver(crate, east);
        cluster.settle();
        east.drain();
        cluster.settle();
        assertThat(crate).hasAuthority(west);

        east.restart();
        cluster.settle();
        assertThat(crate).hasAuthority(east);

        cluster.rollOut(GAME);
        cluster.settle();
        assertThat(crate).hasAuthority(east);
    }

    @SimTest(seeds = 1)
    void aPlacementEndsWhenTheEntityMoves() {
        cluster.handOver(crate, east);
        cluster.settle();

        moveTo(11);

        assertThat(crate).hasAuthority(west);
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

    @SimTest(seeds = 2)
    void aCallThatHasToWaitIsNotUndoneByAStep(Simulation sim) {
        cluster.coordinator().pause();
        Replicas<Crate> fresh = cluster.spawn(Crate.named("fresh").at(new Vec3(10, 0, 0)));
        cluster.handOver(fresh, east);
        sim.runFor(ofMillis(100));

        fresh.as(TransformComponent.class).onAuthority(it -> it.setPosition(new Vec3(11, 0, 0)));
        sim.runFor(ofMillis(100));
        cluster.coordinator().resume();
        cluster.settle();

        assertThat(fresh).hasAuthority(east);
    }

    @SimTest(seeds = 2)
    void anEntityCanComeBackBeforeItsOldWorkerKnowsThatItLeft(Simulation sim) {
        Link rulings = sim.link(cluster.coordinator().host(), west.host());
        Replicas<TransformComponent> place = crate.as(TransformComponent.class);
        rulings.hold();
        place.onAuthority(it -> it.setPosition(new Vec3(190, 0, 0)));
        sim.runFor(ofMillis(100));
        place.onAuthority(it -> it.setPosition(new Vec3(10, 0, 0)));
        sim.runFor(ofMillis(100));

        rulings.release();
        sim.runFor(ofMillis(100));

        assertThat(crate).hasAuthority(west).hasEpoch(3);
    }

    @Tag("B6")
    @SimTest(seeds = 1)
    void aCallThatAChunkComesToRefuseIsDroppedWithItsName(Simulation sim) {
        cluster.handOver(crate, east);
        crate.onAuthority(it -> it.bolted.set(true));
        cluster.settle();

        assertThat(crate).hasAuthority(west);
        assertThat(sim.warnings()).anyMatch(it -> it.contains("its chunk Crate is no longer migratable"));
    }

    private void moveTo(float x) {
        crate.as(TransformComponent.class).onAuthority(it -> it.setPosition(new Vec3(x, 0, 0)));
        cluster.settle();
    }
}
