package dev.replicheck.specs.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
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

/** Which clients get a map. Alice owns the hand, and bob may peek. */
@Tag("M18")
@Tag("V4")
class MapAudienceTest {
    static final class Hand extends NetworkBehaviour {
        @Persist
        @VisibleTo(Audience.OWNER)
        final NetworkMap<Integer, String> cards = new NetworkMap<>();

        @Persist
        @VisibleTo(Audience.CHOSEN)
        final NetworkMap<Integer, String> peeks = new NetworkMap<>();

        @VisibleTo(Audience.WORKERS)
        final NetworkMap<Integer, String> deck = new NetworkMap<>();

        Hand() {
            deck.put(1, "face down");
        }

        @Override
        public String toString() {
            return cards + " " + peeks + " " + deck;
        }
    }

    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Replicas<Hand> hand;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Game.of(Hand.class))
                .workers(2)
                .players("alice", "bob")
                .start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
    }

    private void deal() {
        hand = cluster.spawn(
                Spawn.of("hand", Hand.class).owner("alice").persistent().init(it -> {
                    it.cards.put(1, "queen");
                    it.peeks.put(1, "knave");
                    it.peeks.showTo(List.of("bob"));
                    it.deck.put(1, "joker");
                }));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void eachClientGetsItsShareAndNoByteOfTheRest() {
        Wiretap wire = cluster.tap();
        deal();
        hand.onAuthority(it -> it.cards.put(1, "king"));
        cluster.handOver(hand, cluster.worker(2));
        cluster.settle();
        bob.reconnect();
        cluster.settle();

        assertThat(hand.on(alice)).hasToString("{1=king} {} {1=face down}");
        assertThat(hand.on(bob)).hasToString("{} {1=knave} {1=face down}");
        assertThat(wire.to(alice)).neverSawText("knave").neverSawText("joker").neverSawText("bob");
        assertThat(wire.to(bob)).neverSawText("queen").neverSawText("king").neverSawText("joker");
    }

    @SimTest(seeds = 1)
    void aNewOwnerHearsOfEachKeyAndTheOldOneLosesThemUnseen() {
        Wiretap wire = cluster.tap();
        deal();
        Recording<MapChange<Integer, String>> cards = hand.changesOf(it -> it.cards);

        hand.onAuthority(it -> {
            it.cards.put(1, "king");
            it.binding().setOwner("bob");
        });
        cluster.settle();

        assertThat(cards).on(bob).containsExactly(Recording.added(1, "king"));
        assertThat(cards).on(alice).containsExactly(Recording.removed(1, "queen"));
        assertThat(wire.to(alice)).neverSawText("king");
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void theChosenPlayersCanChangeAloneAndAreSaved() {
        deal();
        hand.onAuthority(it -> it.peeks.showTo(List.of("alice")));
        cluster.settle();
        assertThat(hand.on(bob).peeks).isEmpty();

        cluster.redeploy(Game.of(Hand.class));
        cluster.settle();

        assertThat(hand.on(alice).peeks).containsExactly(entry(1, "knave"));
        assertThat(hand.on(bob).peeks).isEmpty();
    }
}
