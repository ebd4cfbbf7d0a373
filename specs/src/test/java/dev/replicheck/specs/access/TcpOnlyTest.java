package dev.replicheck.specs.access;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("S8")
class TcpOnlyTest {
    // Streams are not held to the MTU.
    private static final LinkProfile NO_DATAGRAMS = Links.perfect().withMtu(1);
    private static final int CALLS = 50;

    private Simulation sim;
    private Cluster cluster;
    private Client ann;
    private Replicas<Purse> purse;

    private void start(Simulation simulation, LinkProfile links) {
        sim = simulation;
        cluster = Cluster.of(Purse.GAME).start(sim);
        ann = cluster.join(Player.named("ann").links(links));
        purse = cluster.spawn(Spawn.of("purse", Purse.class).owner("ann"));
        cluster.settle();
    }

    /** Calls both ways for 5 s, and returns how many calls reached the worker and how many the client. */
    private List<Integer> exchangeCalls() {
        purse.holders().forEach(node -> purse.on(node).heard.clear());
        for (int i = 0; i < CALLS; i++) {
            purse.runOn(ann, it -> it.shake.call(1));
            purse.onAuthority(it -> it.jingle.call(2));
            sim.runFor(ofMillis(100));
        }
        return List.of(
                purse.on(cluster.worker(1)).heard.size(), purse.on(ann).heard.size());
    }

    @SimTest(seeds = 2)
    void behindAProxyThatPassesOnlyTcpEveryCallArrives(Simulation simulation) {
        start(simulation, NO_DATAGRAMS);

        assertThat(exchangeCalls()).containsExactly(CALLS, CALLS);
    }

    @SimTest(seeds = 2)
    void callsTakeTheStreamWhileDatagramsStopInEitherDirection(Simulation simulation) {
        start(simulation, Links.perfect());
        Server gateway = cluster.gateway(1);
        Wiretap datagrams = cluster.tap().datagrams();

        for (var link : List.of(sim.link(ann.host(), gateway.host()), sim.link(gateway.host(), ann.host()))) {
            link.profile(NO_DATAGRAMS);
            assertThat(exchangeCalls()).contains(CALLS).anyMatch(arrived -> arrived < CALLS);
            assertThat(exchangeCalls()).containsExactly(CALLS, CALLS);

            link.profile(Links.perfect());
            sim.runFor(ofSeconds(3));
            datagrams.clear();
            exchangeCalls();
            assertThat(datagrams.from(ann).messages()).hasSize(CALLS);
            assertThat(datagrams.to(ann).messages()).hasSize(CALLS);
        }
    }
}
