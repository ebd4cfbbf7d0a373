package dev.replicheck.specs.access;

import static dev.replicheck.runtime.ConnectionEvent.Kind.KICKED;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.ConnectionEvent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("S2")
class KickTest {
    private static final ConnectionEvent KICK = new ConnectionEvent(KICKED, "Cheating");

    private final List<ConnectionEvent> heard = new ArrayList<>();
    private boolean banned;
    private Cluster cluster;
    private Client ann;

    @BeforeEach
    void letAnnIn(Simulation sim) {
        Game game = Purse.GAME.toBuilder()
                .login(login -> completedFuture(banned ? Admission.refuse("Banned") : Admission.admit()))
                .build();
        cluster = Cluster.of(game).gateways(2).players("ann").start(sim);
        ann = cluster.client("ann");
        ann.node().onConnection(heard::add);
    }

    private void kickAnn() {
        cluster.worker(1).run(() -> cluster.worker(1).node().kick("ann", "Cheating"));
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void theClientHearsWhyAndItsSessionEnds(Simulation sim) {
        Replicas<Purse> purse = cluster.spawn(Spawn.of("purse", Purse.class).owner("ann"));
        cluster.settle();

        kickAnn();
        cluster.settle();
        sim.runFor(ofSeconds(2));

        assertThat(heard).containsExactly(KICK);
        assertThat(ann.refusal()).contains("Cheating");
        assertThat(ann.node().all(Purse.class)).isEmpty();
        assertThat(purse.exists()).isFalse();
        assertThat(cluster.worker(1).node().kick("ann", "Again")).isFalse();
    }

    @SimTest(seeds = 2)
    void aClientThatMissedItsKickHearsItMuchLaterThoughAllRestartedAndItIsBanned(Simulation sim) {
        sim.isolate(ann.host());
        banned = true;
        kickAnn();
        sim.runFor(ofSeconds(40));
        cluster.coordinator().restart();
        cluster.gateways().forEach(Server::restart);

        sim.heal();
        cluster.settle();

        assertThat(heard).endsWith(KICK);
    }

    @SimTest(seeds = 2)
    void aKickWaitsForTheCoordinatorAndOutlivesACleanStop(Simulation sim) {
        cluster.coordinator().crash();
        kickAnn();
        cluster.worker(1).stop();
        sim.runFor(ofSeconds(2));

        cluster.coordinator().restart();
        sim.runUntil("ann has heard", () -> heard.contains(KICK));
        cluster.addWorker();
    }

    @SimTest(seeds = 2)
    void aKickIsNoBan(Simulation sim) {
        kickAnn();
        cluster.settle();

        ann.restart();
        cluster.settle();

        assertThat(ann.isConnected()).isTrue();
    }

    @SimTest(seeds = 10)
    void noFaultLetsAKickedClientBackIn(Simulation sim) {
        AtomicInteger kicks = new AtomicInteger();
        sim.always("nothing follows a kick", () -> !heard.contains(KICK) || heard.indexOf(KICK) == heard.size() - 1);
        sim.sometimes("she missed the news at first", () -> heard.contains(KICK) && heard.size() > 1);

        sim.explore()
                .action(
                        "kick",
                        () -> cluster.worker(1)
                                .run(() ->
                                        kicks.addAndGet(cluster.worker(1).node().kick("ann", "Cheating") ? 1 : 0)))
                .pace(ofSeconds(2))
                .action("restart the coordinator", () -> cluster.coordinator().restart())
                .faults(
                        Faults.partitions(),
                        Faults.resets(),
                        Faults.holds(),
                        Faults.halfOpenConnections(),
                        cluster.storeFaults())
                .runFor(ofSeconds(10));

        assertThat(heard.contains(KICK)).isEqualTo(kicks.get() > 0);
        assertThat(ann.isConnected()).isEqualTo(kicks.get() == 0);
    }
}
