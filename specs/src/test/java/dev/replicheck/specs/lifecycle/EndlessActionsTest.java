package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

class EndlessActionsTest {
    static final class Mill extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> turns = new NetworkVariable<>(0);

        void turn() {
            turns.set(turns.get() + 1);
            whenSaved().then(this::turn);
        }
    }

    @Tag("L7")
    @SimTest(seeds = 1)
    void aWorkerThatGivesUpOnThemSaysSo(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Mill.class)).workers(2).start(sim);
        Replicas<Mill> mill =
                cluster.spawn(Spawn.of("mill", Mill.class).persistent().on("worker-1"));
        cluster.settle();

        mill.onAuthority(Mill::turn);
        cluster.worker(1).stop();
        sim.runFor(ofSeconds(10));

        assertThat(sim.warnings()).anyMatch(it -> it.contains("worker-1 leaves with actions that will not run"));
    }
}
