package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A ringer, which starts on worker 1, calls a bell while it is handed over. */
@Tag("R2")
class CallerMovesTest {
    static final class Ringer extends NetworkBehaviour {
        final NetworkVariable<Integer> count = new NetworkVariable<>(0);
        final List<RpcOutcome> outcomes = new ArrayList<>();
        int farewell;

        void ring() {
            // A worker that has only just started may have no ghost of the bell yet.
            if (node().find("bell", Bell.class).isPresent()) {
                count.set(count.get() + 1);
                ring(count.get());
            }
        }

        @Override
        protected void onLostAuthority() {
            if (farewell != 0) {
                ring(farewell);
            }
        }

        private void ring(int number) {
            node().find("bell", Bell.class).orElseThrow().ring.call(number).onOutcome(outcomes::add);
        }
    }

    private static final Game GAME = Game.of(Bell.class, Ringer.class);

    private Cluster cluster;
    private Replicas<Ringer> ringer;
    private Replicas<Bell> bell;

    @SimTest(seeds = 1)
    void itsSecondCallDoesNotOvertakeItsFirstAndEachWorkerHearsItsOwnOutcome(Simulation sim) {
        startWithTheBellOn("worker-3", sim);
        sim.link(cluster.worker(1).host(), cluster.worker(3).host()).hold();

        ringer.onAuthority(Ringer::ring);
        moveAndRing(sim, 2);
        assertThat(bell.latest().rung.get()).containsExactly(1, 2);
        sim.heal();
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(1, 2);
        assertThat(ringer.on(cluster.worker(1)).outcomes).containsExactly(RpcOutcome.RAN);
        assertThat(ringer.on(cluster.worker(2)).outcomes).containsExactly(RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void aCallFromItsLastHookKeepsItsPlaceThoughThatWorkerCrashes(Simulation sim) {
        startWithTheBellOn("worker-3", sim);
        sim.link(cluster.worker(1).host(), cluster.worker(3).host()).hold();
        ringer.onAuthority(it -> it.farewell = 9);

        moveAndRing(sim, 2);
        cluster.worker(1).crash();
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(9, 1);
    }

    @SimTest(seeds = 1)
    void itKeepsTheOrderWhenItMovesOnToTheBellsOwnWorker(Simulation sim) {
        startWithTheBellOn("worker-3", sim);
        sim.link(cluster.worker(1).host(), cluster.worker(3).host()).hold();

        ringer.onAuthority(Ringer::ring);
        moveAndRing(sim, 2);
        moveAndRing(sim, 3);

        assertThat(bell.latest().rung.get()).containsExactly(1, 2, 3);
    }

    @SimTest(seeds = 3)
    void itsCallsStayInOrderWhileBothMoveAndWorkersDrain(Simulation sim) {
        startWithTheBellOn("worker-1", sim);

        sim.explore()
                .pace(ofMillis(30))
                .action("ring", () -> ringer.onAuthority(Ringer::ring))
                .faults(cluster.handovers().every(ofMillis(200)), cluster.deploys(), holds(), partitions(), resets())
                .runFor(ofSeconds(3));

        assertThat(bell.latest().rung.get())
                .isEqualTo(Bell.upTo(ringer.latest().count.get()));
    }

    @SimTest(seeds = 1)
    void aWorkerCanCallThroughAGhostThatItHasDropped(Simulation sim) {
        Game twoLands = GAME.toBuilder().containers(Containers.grid(2, 1, 100)).build();
        cluster = Cluster.of(twoLands).workers(2).start(sim);
        bell = cluster.spawn(Spawn.of("bell", Bell.class).at(new Vec3(190, 0, 0)));
        cluster.settle();
        List<Bell> ghosts = new ArrayList<>();
        cluster.worker(1).run(() -> cluster.worker(1).node().whenResolved(bell.ref(), Bell.class, ghosts::add));
        sim.runFor(ofMillis(200));
        assertThat(bell.isOn(cluster.worker(1))).isFalse();

        cluster.worker(1).run(() -> ghosts.get(0).ring.call(1));
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(1);
    }

    private void startWithTheBellOn(String worker, Simulation sim) {
        cluster = Cluster.of(GAME).workers(3).start(sim);
        ringer = cluster.spawn("ringer", Ringer.class);
        bell = cluster.spawn(Spawn.of("bell", Bell.class).on(worker));
        cluster.settle();
    }

    private void moveAndRing(Simulation sim, int worker) {
        cluster.handOver(ringer, cluster.worker(worker));
        sim.runFor(ofMillis(100));
        ringer.runOn(cluster.worker(worker), Ringer::ring);
        sim.runFor(ofMillis(100));
    }
}
