package dev.replicheck.specs.client;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import org.junit.jupiter.api.Tag;

@Tag("C3")
class SlowPeersTest {
    private static final int KB = 1024;
    private static final int MB = KB * KB;

    @SimTest(seeds = 1)
    void aGatewayThatStopsReadingIsSkippedAndThenResynced(Simulation sim) {
        Cluster cluster = Cluster.of(Sign.GAME).workers(2).players("alice").start(sim);
        Replicas<Sign> sign = cluster.spawn(Sign.named("sign"));
        cluster.settle();
        Wiretap queued = cluster.tap().to(cluster.gateway(1));

        cluster.gateway(1).stopReading();
        for (int tick = 0; tick < 100; tick++) {
            String text = page(tick);
            sign.onAuthority(it -> it.lines.put(1, text));
            cluster.tick();
        }
        cluster.tick();

        assertThat(queued).sawAtMost(MB); // of the 4 MB that were written
        assertThat(sign.on(cluster.worker(2)).lines).containsEntry(1, page(99));
        cluster.gateway(1).resumeReading();
        cluster.settle();
        assertThat(sign.on(cluster.client("alice")).lines).containsEntry(1, page(99));
    }

    @SimTest(seeds = 1)
    void aClientThatNeverReadsAgainIsDropped(Simulation sim) {
        Cluster cluster = Cluster.of(Sign.GAME).start(sim);
        int channels = cluster.gateway(1).census().get("channels");
        Client alice = cluster.join("alice");
        cluster.settle();

        alice.pause();
        sim.runFor(ofSeconds(6));

        assertThat(cluster.gateway(1).census()).containsEntry("channels", channels);
    }

    @SimTest(seeds = 1)
    void aLargeWorldIsJoinedAtThePaceOfTheLink(Simulation sim) {
        Cluster cluster = Cluster.of(Sign.GAME).start(sim);
        for (int i = 0; i < 100; i++) {
            String text = page(i);
            cluster.spawn(Sign.named("sign " + i).init(it -> it.lines.put(1, text)));
        }
        cluster.settle();

        Client alice = cluster.join(Player.named("alice").links(Links.lan().withBandwidth(100 * KB)));
        Wiretap toAlice = cluster.tap().to(alice);
        sim.runFor(ofSeconds(1));
        assertThat(toAlice).sawAtMost(MB); // of the world's 4 MB

        cluster.settle();
        assertThat(Sign.diaryOf(alice)).hasSize(100);
        assertThat(toAlice.messages()).filteredOn("Snapshot"::equals).hasSize(100);
    }

    private static String page(int number) {
        return number + ".".repeat(40 * KB);
    }
}
