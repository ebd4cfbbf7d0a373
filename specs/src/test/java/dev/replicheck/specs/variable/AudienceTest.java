package dev.replicheck.specs.variable;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Which clients get a variable. */
@Tag("V4")
class AudienceTest {
    static final class Spy extends NetworkBehaviour {
        final NetworkVariable<String> cover = new NetworkVariable<>("?");

        @VisibleTo(Audience.OWNER)
        final NetworkVariable<String> orders = new NetworkVariable<>("?");

        @VisibleTo(Audience.WORKERS)
        final NetworkVariable<String> fate = new NetworkVariable<>("?");

        @VisibleTo(Audience.CHOSEN)
        final NetworkVariable<String> password = new NetworkVariable<>("?");

        @Override
        public String toString() {
            return cover + ", " + orders + ", " + fate + ", " + password;
        }
    }

    Cluster cluster;
    Client alice;
    Client bob;
    Wiretap wire;
    Replicas<Spy> spy;

    @BeforeEach
    void aliceOwnsASpyWhosePasswordBobKnows(Simulation sim) {
        cluster = Cluster.of(Game.of(Spy.class))
                .workers(2)
                .players("alice", "bob")
                .start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        wire = cluster.tap();
        spy = cluster.spawn(Spawn.of("spy", Spy.class).owner("alice").init(it -> {
            it.cover.set("baker");
            it.orders.set("watch");
            it.fate.set("caught");
            it.password.set("swordfish");
            it.password.showTo(List.of("bob"));
        }));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void eachNodeSeesItsShareAndDefaultsForTheRest() {
        assertThat(spy.on(cluster.worker(2))).hasToString("baker, watch, caught, swordfish");
        assertThat(spy.on(alice)).hasToString("baker, watch, ?, ?");
        assertThat(spy.on(bob)).hasToString("baker, ?, ?, swordfish");
    }

    @SimTest(seeds = 3)
    void noByteReachesAnotherClientInASpawnAChangeAHandoverOrAReconnect() {
        Client carol = cluster.join("carol");
        cluster.settle();
        spy.onAuthority(it -> it.orders.set("watch closely"));
        cluster.handOver(spy, cluster.worker(2));
        cluster.settle();
        cluster.clients().forEach(Client::reconnect);
        cluster.settle();

        assertThat(wire.to(alice))
                .sawText("watch closely")
                .neverSawText("caught")
                .neverSawText("swordfish");
        assertThat(wire.to(bob)).sawText("swordfish").neverSawText("caught").neverSawText("watch");
        assertThat(wire.to(carol)).sawText("baker").neverSawText("watch").neverSawText("swordfish");
    }

    @SimTest(seeds = 1)
    void aNewOwnerGetsTheValueAndTheOldOneGoesBackToTheDefault() {
        Recording<String> orders = spy.valuesOf(it -> it.orders);

        spy.onAuthority(it -> it.binding().setOwner("bob"));
        cluster.settle();

        assertThat(orders).on(bob).containsExactly("watch");
        assertThat(orders).on(alice).containsExactly("?");
    }

    @SimTest(seeds = 1)
    void aChosenPlayerGetsTheValueAndOneWhoIsDroppedNeverSeesTheNext() {
        spy.onAuthority(it -> {
            it.password.set("marlin");
            it.password.showTo(List.of("alice"));
        });
        cluster.settle();

        assertThat(spy.on(alice).password.get()).isEqualTo("marlin");
        assertThat(spy.on(bob).password.get()).isEqualTo("?");
        assertThat(wire.to(bob)).neverSawText("marlin");
    }

    @SimTest(seeds = 1)
    void aPlayerWhoIsChosenLaterGetsTheCurrentValueEvenAfterAHandover() {
        cluster.handOver(spy, cluster.worker(2));
        cluster.settle();
        assertThat(spy.on(bob).password.get()).isEqualTo("swordfish");

        spy.onAuthority(it -> it.password.showTo(List.of("alice", "bob")));
        cluster.settle();
        assertThat(spy.on(alice).password.get()).isEqualTo("swordfish");
    }

    @SimTest(seeds = 1)
    void aPlayerWhoIsDroppedWhileAwayComesBackToTheDefault(Simulation sim) {
        sim.isolate(bob.host());
        spy.onAuthority(it -> it.password.showTo(List.of()));
        sim.runFor(ofSeconds(6));
        sim.heal();
        cluster.settle();

        assertThat(spy.on(bob).password.get()).isEqualTo("?");
    }
}
