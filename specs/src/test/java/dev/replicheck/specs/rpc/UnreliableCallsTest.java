package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("R3")
class UnreliableCallsTest {
    private static final int CALLS = 100;

    private Cluster cluster;
    private Client alice;
    private Replicas<Bell> bell;

    @BeforeEach
    void spawnTheBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).players("alice").start(sim);
        alice = cluster.client("alice");
        bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    void anUnreliableCallTravelsAsADatagramOnEveryHop(Simulation sim) {
        Wiretap tap = cluster.tap();

        bell.runOn(alice, it -> it.tap.call(1));
        bell.onAuthority(it -> it.hum.call(2));
        sim.runFor(ofMillis(100));

        assertThat(bell.on(cluster.worker(1)).heard).containsExactly(1);
        assertThat(bell.on(alice).heard).containsExactly(2);
        assertThat(tap.datagrams().messages()).hasSize(4).isEqualTo(tap.messages());
    }

    @SimTest(seeds = 5)
    void onABadLinkCallsAreLostAndReorderedButNeverRunTwice(Simulation sim) {
        sim.links(alice.host(), Links.mobile().withLoss(0.1).withDuplication(0.5));

        for (int number : Bell.upTo(CALLS)) {
            bell.runOn(alice, it -> it.tap.call(number));
            bell.onAuthority(it -> it.hum.call(number));
            sim.runFor(ofMillis(5));
        }
        sim.runFor(ofSeconds(1));

        for (GameNode node : bell.holders()) {
            List<Integer> heard = bell.on(node).heard;
            assertThat(heard).doesNotHaveDuplicates();
            sim.sometimes(node.name() + " hears some and misses some", !heard.isEmpty() && heard.size() < CALLS);
            sim.sometimes(
                    node.name() + " hears them out of order",
                    !heard.equals(heard.stream().sorted().toList()));
        }
    }

    @SimTest(seeds = 1)
    void anUnreliableCallIsStillOnlyForThoseWhoMayMakeIt(Simulation sim) {
        bell.onAuthority(it -> it.binding().setOwner(null));

        bell.runOn(alice, it -> it.tap.call(1));
        sim.runFor(ofMillis(100));

        assertThat(bell.on(cluster.worker(1)).heard).isEmpty();
    }
}
