package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("R4")
class CallsToClientsTest {
    private final List<Integer> sent = new ArrayList<>();
    private Cluster cluster;
    private Client alice;
    private Replicas<Bell> bell;

    @BeforeEach
    void spawnTheBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).workers(3).players("alice").start(sim);
        alice = cluster.client("alice");
        bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 10)
    void everyCallArrivesInOrderAcrossHandoversAndDelays(Simulation sim) {
        sim.explore()
                .action("chime", this::chime)
                .faults(cluster.handovers(), holds())
                .runFor(ofSeconds(5));

        assertThat(bell.on(alice).heard).isEqualTo(sent);
    }

    @SimTest(seeds = 3)
    void aCallArrivesThoughTheNextAuthorityIsHeardFirst(Simulation sim) {
        sim.link(cluster.worker(1).host(), cluster.gateway(1).host()).hold();
        chime();
        cluster.handOver(bell, cluster.worker(2));
        sim.runFor(ofMillis(500));
        chime();
        sim.runFor(ofMillis(500));

        sim.heal();
        cluster.settle();

        assertThat(bell.on(alice).heard).containsExactly(1, 2);
    }

    @SimTest(seeds = 1)
    void itDoesSoEvenIfARestartMakesTheTickCountSkip(Simulation sim) {
        sim.link(cluster.worker(1).host(), cluster.gateway(1).host()).hold();
        chime();
        sim.runFor(ofMillis(100));

        // The new coordinator has had no report, so it starts the second worker past all that it had reserved.
        cluster.worker(1).pause();
        cluster.worker(3).pause();
        cluster.coordinator().restart();
        cluster.worker(2).restart();
        sim.runFor(ofMillis(500));
        cluster.worker(1).resume();
        sim.runFor(ofSeconds(2));
        cluster.handOver(bell, cluster.worker(2));
        sim.runFor(ofMillis(500));
        sim.heal();
        cluster.settle();

        assertThat(bell.on(alice).heard).containsExactly(1);
    }

    @SimTest(seeds = 10)
    void aResyncMayLoseCallsButNeverRepeatsOrReordersThem(Simulation sim) {
        sim.explore()
                .action("chime", this::chime)
                .faults(cluster.handovers(), cluster.reconnects(), partitions(), resets())
                .runFor(ofSeconds(5));
        chime();
        cluster.settle();

        List<Integer> heard = bell.on(alice).heard;
        assertThat(heard).isSorted().doesNotHaveDuplicates().endsWith(sent.size());
        sim.sometimes("a call is lost", heard.size() < sent.size());
    }

    @SimTest(seeds = 2)
    void aJoinerHearsNoEarlierCallEvenAfterAHandover() {
        chime();
        cluster.settle();

        Client bob = cluster.join("bob");
        cluster.settle();
        cluster.handOver(bell, cluster.worker(2));
        cluster.settle();
        chime();
        cluster.settle();

        assertThat(bell.on(bob).heard).containsExactly(2);
        assertThat(bell.on(alice).heard).containsExactly(1, 2);
    }

    @Tag("V3")
    @SimTest(seeds = 2)
    void aCallArrivesBeforeTheDespawnThatFollowsIt() {
        Bell copy = bell.on(alice);

        chime();
        bell.despawn();
        cluster.settle();

        assertThat(copy.heard).containsExactly(1);
    }

    private void chime() {
        int number = sent.size() + 1;
        sent.add(number);
        bell.onAuthority(it -> it.chime.call(number));
    }
}
