package dev.replicheck.specs.access;

import static dev.replicheck.runtime.ConnectionEvent.Kind.CONNECTED;
import static dev.replicheck.runtime.ConnectionEvent.Kind.DISCONNECTED;
import static dev.replicheck.runtime.ConnectionEvent.Kind.RECONNECTED;
import static dev.replicheck.runtime.ConnectionEvent.Kind.REFUSED;
import static dev.replicheck.runtime.ConnectionEvent.Kind.TURNED_AWAY;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.ConnectionEvent;
import dev.replicheck.runtime.Game;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("S3")
class ConnectionEventsTest {
    private final List<ConnectionEvent> heard = new ArrayList<>();
    private final List<Boolean> wasConnected = new ArrayList<>();
    private Admission answer = Admission.admit();

    private Cluster start(Simulation sim) {
        Game game = Purse.GAME.toBuilder()
                .login(login -> completedFuture(answer))
                .onClientStart(client -> client.onConnection(event -> {
                    heard.add(event);
                    wasConnected.add(client.isConnected());
                }))
                .build();
        return Cluster.of(game).start(sim);
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void aClientHearsEachChangeOnce(Simulation sim) {
        Cluster cluster = start(sim);
        answer = Admission.tryLater("You are in the queue");
        Client ann = cluster.join("ann");
        sim.runFor(ofSeconds(1));
        answer = Admission.admit();
        cluster.settle();

        ann.reconnect();
        cluster.settle();
        answer = Admission.refuse("Banned");
        ann.reconnect();
        cluster.settle();

        assertThat(heard)
                .containsExactly(
                        new ConnectionEvent(TURNED_AWAY, "You are in the queue"),
                        new ConnectionEvent(CONNECTED, ""),
                        new ConnectionEvent(DISCONNECTED, ""),
                        new ConnectionEvent(RECONNECTED, ""),
                        new ConnectionEvent(DISCONNECTED, ""),
                        new ConnectionEvent(REFUSED, "Banned"));
        assertThat(wasConnected).containsExactly(false, true, false, true, false, false);
    }

    @SimTest(seeds = 2)
    void aSilentLineIsLostAndLeavingIsNoNews(Simulation sim) {
        Cluster cluster = start(sim);
        Client ann = cluster.join("ann");
        cluster.settle();

        sim.isolate(ann.host());
        sim.runFor(ofSeconds(15));
        sim.heal();
        cluster.settle();
        ann.leave();

        assertThat(heard).extracting(ConnectionEvent::kind).containsExactly(CONNECTED, DISCONNECTED, RECONNECTED);
    }
}
