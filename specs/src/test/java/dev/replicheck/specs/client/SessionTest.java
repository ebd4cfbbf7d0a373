package dev.replicheck.specs.client;

import static dev.replicheck.testkit.cluster.Recording.removed;
import static dev.replicheck.testkit.cluster.Recording.updated;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Alice plays through the first of two gateways, and owns an avatar that lasts as long as her session. */
@Tag("C2")
class SessionTest {
    private final List<PlayerEvent.Kind> heard = new ArrayList<>();
    private Cluster cluster;
    private Client alice;
    private Replicas<Sign> avatar;

    @BeforeEach
    void letAliceJoin(Simulation sim) {
        cluster = Cluster.of(Sign.GAME).workers(2).gateways(2).start(sim);
        alice = cluster.join(Player.named("alice").via(cluster.gateway(1), cluster.gateway(2)));
        avatar = cluster.spawn(Sign.named("avatar").owner("alice").init(it -> it.lines.put(1, "one")));
        cluster.settle();
        cluster.worker(1).run(() -> cluster.worker(1).node().onPlayer(event -> heard.add(event.kind())));
    }

    @Tag("M9")
    @SimTest(seeds = 2)
    void aClientThatReturnsWithinTheGraceKeepsItsCopiesAndHearsOnlyDifferences(Simulation sim) {
        avatar.onAuthority(it -> it.lines.putAll(Map.of(2, "two", 3, "three")));
        cluster.settle();
        Recording<MapChange<Integer, String>> changes = avatar.changesOf(it -> it.lines);

        sim.isolate(alice.host());
        avatar.onAuthority(it -> it.lines.put(2, "zwei"));
        avatar.onAuthority(it -> it.lines.remove(3));
        cluster.handOver(avatar, cluster.worker(2));
        sim.runFor(ofSeconds(28));
        sim.heal();
        cluster.settle();

        assertThat(changes).on(alice).containsExactly(removed(3, "three"), updated(2, "two", "zwei"));
        assertThat(Sign.diaryOf(alice)).containsExactly("spawn avatar");
        assertThat(heard).containsExactly(PlayerEvent.Kind.RECONNECTED);
    }

    @SimTest(seeds = 2)
    void theGraceRunsOnAcrossAHandover(Simulation sim) {
        alice.crash();
        sim.runFor(ofSeconds(29));
        cluster.handOver(avatar, cluster.worker(2));
        sim.runFor(ofMillis(500));
        assertThat(avatar).hasAuthority(cluster.worker(2));

        // The gateway takes up to five seconds to notice her silence.
        sim.runFor(ofSeconds(7));

        assertThat(avatar).isGone();
        assertThat(heard).containsExactly(PlayerEvent.Kind.LEFT);
    }

    @SimTest(seeds = 2)
    void aSessionOutlivesItsGatewayAndTheCoordinator() {
        cluster.gateway(1).crash();
        cluster.coordinator().restart();
        avatar.runOn(alice, it -> it.write.call(2, "two"));
        cluster.settle();

        assertThat(avatar.on(alice).lines).containsEntry(2, "two");
        assertThat(heard).containsExactly(PlayerEvent.Kind.RECONNECTED);
    }

    @SimTest(seeds = 2)
    void anotherTokenIsRefusedWhileTheSessionLasts(Simulation sim) {
        Client impostor = cluster.join(Player.named("alice").device("impostor"));
        sim.runFor(ofSeconds(2));

        assertThat(impostor.refusal().orElseThrow()).contains("another token");
        assertThat(avatar).isOn(alice).isNotOn(impostor);
        assertThat(heard).isEmpty();
    }

    @SimTest(seeds = 3)
    void nothingSentOnAnOlderConnectionHasAnEffect(Simulation sim) {
        Server oldGateway = cluster.gateway(1);
        Link oldConnection = sim.link(alice.host(), oldGateway.host());
        oldConnection.hold();
        sim.link(cluster.coordinator().host(), oldGateway.host()).hold(); // so it does not hear of the new one
        avatar.runOn(alice, it -> it.write.call(1, "stale"));
        alice.leave();
        Client tablet = cluster.join(
                Player.named("alice").device("tablet").tokenOf(alice).via(cluster.gateway(2)));
        sim.runFor(ofSeconds(1));

        oldConnection.release();
        sim.runFor(ofSeconds(1));
        sim.heal();
        cluster.settle();

        assertThat(avatar.on(tablet).lines).containsOnly(entry(1, "one"));
        assertThat(heard).containsExactly(PlayerEvent.Kind.RECONNECTED);
    }

    @SimTest(seeds = 3)
    void aClientDoesNotGoBackOnAGatewayThatLags(Simulation sim) {
        sim.link(cluster.worker(1).host(), cluster.gateway(2).host()).hold();
        avatar.onAuthority(it -> it.lines.put(1, "newer"));
        sim.runUntil("alice has the write", () -> avatar.on(alice).lines.containsValue("newer"));
        sim.always("alice keeps it", () -> assertThat(avatar.on(alice).lines).containsEntry(1, "newer"));

        sim.partition(alice.host(), cluster.gateway(1).host());
        alice.reconnect();

        sim.runUntil("alice is on the second gateway", () -> heard.contains(PlayerEvent.Kind.RECONNECTED));
        sim.runFor(ofSeconds(1));
    }

    @SimTest(seeds = 2)
    void aMissedDespawnIsRepaired(Simulation sim) {
        Replicas<Sign> sign = cluster.spawn(Sign.named("sign"));
        cluster.settle();

        sim.isolate(alice.host());
        sim.runFor(ofSeconds(6));
        sign.despawn();
        sim.runFor(ofSeconds(1));
        sim.heal();
        cluster.settle();

        assertThat(Sign.diaryOf(alice)).containsExactly("spawn avatar", "spawn sign", "despawn sign");
    }

    @SimTest(seeds = 2)
    void aGatewaysEmptyCacheIsNoDespawn(Simulation sim) {
        cluster.gateway(2).crash();
        sim.partition(cluster.gateway(1).host(), cluster.worker(1).host());
        cluster.gateway(1).restart();
        sim.runUntil("alice is back", () -> heard.contains(PlayerEvent.Kind.RECONNECTED));
        sim.runFor(ofSeconds(5));

        sim.heal();
        cluster.settle();

        assertThat(Sign.diaryOf(alice)).containsExactly("spawn avatar");
    }

    @SimTest(seeds = 3)
    void aSecondClientWithTheTokenTakesTheSessionAndKeepsItWhileItIsConnected(Simulation sim) {
        Client tablet = cluster.join(Player.named("alice").device("tablet").tokenOf(alice));
        sim.runFor(ofSeconds(10));

        assertThat(tablet.isConnected()).isTrue();
        assertThat(alice.refusal().orElseThrow()).contains("has taken the session over");
        assertThat(heard).containsExactly(PlayerEvent.Kind.RECONNECTED);

        sim.isolate(tablet.host());
        sim.runUntil("the first client is back", alice::isConnected);
        tablet.leave();
    }

    @SimTest(seeds = 3)
    void aClientThatWasDisplacedNeedNotFollow() {
        Replicas<Sign> sign = cluster.spawn(Sign.named("sign"));
        cluster.settle();
        Client tablet = cluster.join(Player.named("alice").device("tablet").tokenOf(alice));
        cluster.settle();

        avatar.onAuthority(it -> {
            it.lines.put(1, "newer");
            it.flash.call();
        });
        sign.despawn();
        cluster.settle();

        assertThat(avatar.on(tablet).lines).containsEntry(1, "newer");
        assertThat(avatar.on(alice).lines).doesNotContainValue("newer");
    }
}
