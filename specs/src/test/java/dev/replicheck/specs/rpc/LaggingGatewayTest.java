package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import org.junit.jupiter.api.Tag;

@Tag("R4")
class LaggingGatewayTest {
    @SimTest(seeds = 1)
    void aJoinerHearsNoEarlierCallFromAGatewayThatOnlyNowLearnsOfIt(Simulation sim) {
        Cluster cluster = Cluster.of(Bell.GAME).workers(1).gateways(2).start(sim);
        // The bell's state waits behind these.
        for (int i = 0; i < 5; i++) {
            cluster.spawn(Spawn.of("ballast " + i, Bell.class).init(it -> it.rung.set(Bell.upTo(15_000))));
        }
        Replicas<Bell> bell = cluster.spawn(Spawn.of("bell", Bell.class));
        cluster.settle();
        Link toLaggard = sim.link(cluster.worker(1).host(), cluster.gateway(2).host());
        toLaggard.hold();
        bell.onAuthority(it -> it.chime.call(1));
        sim.runFor(ofMillis(50));
        Client alice = cluster.join(Player.named("alice")
                .via(cluster.gateway(1), cluster.gateway(2))
                .links(Links.lan().withBandwidth(500_000)));
        sim.runFor(ofSeconds(1));
        assertThat(bell.holders()).contains(alice);

        alice.reconnect();
        sim.runUntil("alice is cut off", () -> !alice.isConnected());
        sim.runUntil("she is at the other gateway", alice::isConnected);
        toLaggard.release();
        cluster.settle();

        assertThat(bell.on(alice).heard).isEmpty();
    }
}
