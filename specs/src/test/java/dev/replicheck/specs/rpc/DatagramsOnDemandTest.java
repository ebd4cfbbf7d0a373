package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;

/** Nodes try for datagrams only once they know of something that may be unreliable. */
@Tag("S8")
class DatagramsOnDemandTest {
    static final class Sign extends NetworkBehaviour {
        final NetworkVariable<String> text = new NetworkVariable<>("");
    }

    static final Game RELIABLE = Game.of(Sign.class);
    static final Game WITH_A_BELL = Game.of(Sign.class, Bell.class);

    @SimTest(seeds = 1)
    void anOlderGatewayCarriesTheDatagramsOfANewerBuild(Simulation sim) {
        Cluster cluster = Cluster.of(RELIABLE).start(sim);
        Worker worker = cluster.addWorker(WITH_A_BELL);
        Client alice = cluster.join(Player.named("alice").game(WITH_A_BELL));
        cluster.settle();
        Replicas<Bell> bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.join("bob");
        cluster.settle();
        Wiretap tap = cluster.tap();

        bell.runOn(alice, it -> it.tap.call(1));
        bell.onAuthority(it -> it.hum.call(2));
        sim.runFor(ofMillis(100));

        assertThat(bell.on(worker).heard).containsExactly(1);
        assertThat(bell.on(alice).heard).containsExactly(2);
        assertThat(tap.to(cluster.client("bob")).messages()).isNotEmpty();
        assertThat(tap.datagrams().messages()).isEqualTo(tap.messages());
    }
}
