package dev.replicheck.specs.guard;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A frame is its length in four bytes, then a tag and that message's fields. */
@Tag("C4")
class BadFramesTest {
    static final class Score extends NetworkBehaviour {
        final NetworkVariable<Integer> points = new NetworkVariable<>(0);
    }

    private static final Cluster.Builder CLUSTER =
            Cluster.of(Game.of(Score.class)).players("alice", "bob");

    @SimTest(seeds = 5)
    void aMalformedFrameClosesOnlyTheConnectionThatSentIt(Simulation sim) {
        expectOnlyAliceCutOff(sim, "01000000ff", "Unknown message tag 255");
    }

    @SimTest(seeds = 5)
    void anOversizedFrameIsRefusedByItsLengthAlone(Simulation sim) {
        expectOnlyAliceCutOff(sim, "01001000", "1048577 bytes passes the limit of 1048576");
    }

    @SimTest(seeds = 5)
    void aClientMayNotSayWhatOnlyAWorkerMay(Simulation sim) {
        expectOnlyAliceCutOff(sim, "010000005a", "may not send Draining");
    }

    @SimTest(seeds = 5)
    void everyServerTurnsAwayAnotherProtocolWithALoggedReason(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);

        for (Server server : List.of(cluster.coordinator(), cluster.gateway(1), cluster.worker(1))) {
            RawConnection browser = server.connectRaw();
            browser.send("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
            sim.runUntil("the connection is closed", browser::isClosed);

            assertThat(sim.warnings()).last().asString().contains(server.name(), "passes the limit");
        }
        assertThat(cluster.clients()).allMatch(Client::isConnected);
    }

    private static void expectOnlyAliceCutOff(Simulation sim, String frame, String reason) {
        Cluster cluster = CLUSTER.start(sim);
        Client alice = cluster.client("alice");
        Client bob = cluster.client("bob");
        Replicas<Score> score = cluster.spawn("score", Score.class);
        sim.always("bob stays connected", () -> assertThat(bob.isConnected()).isTrue());

        alice.sendRaw(HexFormat.of().parseHex(frame));
        sim.runUntil("alice is cut off", () -> !alice.isConnected());
        score.onAuthority(it -> it.points.set(1));
        cluster.settle();

        assertThat(sim.warnings()).singleElement().asString().contains("alice", reason);
        assertThat(score.on(bob).points.get()).isEqualTo(1);
    }
}
