package dev.replicheck.specs.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;

/** The manual's example of who sees what. */
class ViewsGuideTest {
    // docs:begin views-match
    static final class Hand extends NetworkBehaviour {
        @VisibleTo(Audience.OWNER)
        final NetworkMap<Integer, String> cards = new NetworkMap<>();
    }

    static final class Match extends NetworkBehaviour {
        void seat(String player) {
            entity().get(AudienceComponent.class).add(player);
            worker().spawn(Spawn.of(player + "'s hand", Hand.class)
                    .owner(player)
                    .within(ref())
                    .init(hand -> hand.cards.put(1, "ace")));
        }
    }
    // docs:end views-match

    @SimTest(seeds = 5)
    void onlyThoseAtTheTableSeeAHandAndOnlyItsOwnerTheCards(Simulation sim) {
        Game game = Game.of(Match.class, Hand.class);
        Cluster cluster = Cluster.of(game).players("ann", "bob", "eve").start(sim);
        Replicas<Match> match = cluster.spawn(Spawn.of("match", Match.class).visibleTo(Audience.CHOSEN));

        match.onAuthority(it -> List.of("ann", "bob").forEach(it::seat));
        sim.inject(cluster.lyingClients());
        cluster.settle();

        Replicas<Hand> hand = cluster.find("ann's hand", Hand.class);
        assertThat(hand.on(cluster.client("ann")).cards).containsValue("ace");
        assertThat(hand.on(cluster.client("bob")).cards).isEmpty();
        assertThat(hand).isNotOn(cluster.client("eve"));
    }
}
