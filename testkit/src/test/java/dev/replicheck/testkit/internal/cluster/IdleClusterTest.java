package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.internal.run.Run;

/** What a cluster spares itself when its game needs little. */
class IdleClusterTest {
    static final class Sign extends NetworkBehaviour {
        final NetworkVariable<String> text = new NetworkVariable<>("");
    }

    @SimTest(seeds = 1)
    void aGameWithNothingUnreliableSendsNoDatagrams(Simulation sim) {
        Cluster.of(Game.of(Sign.class)).workers(2).players("alice").start(sim).spawn("sign", Sign.class);

        sim.runFor(ofSeconds(10));

        assertThat(Run.of(sim).world().network().datagrams().made()).isZero();
    }
}
