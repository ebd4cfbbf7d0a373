package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.function.Consumer;

/** The whole game on a cluster, with short ways for a spec to act as a player and to look at a hero. */
abstract class Town {
    final Accounts accounts = new Accounts();
    final Game firstBuild = Bazaar.online(accounts);
    Cluster cluster;

    final Client logIn(String player) {
        accounts.open(player, player + "'s ticket");
        return cluster.join(Player.named(player).credentials(player + "'s ticket"));
    }

    /** Runs code on a player's client, with a part of their hero. It does nothing if the client lacks that just now. */
    final <T extends NetworkBehaviour> void as(String player, Class<T> part, Consumer<T> code) {
        hero(player).as(part).runOn(cluster.client(player), code);
    }

    /** Has a member of the red party ask for its match, and pay the stake. */
    final void roll(String player) {
        redParty()
                .runOn(
                        cluster.client(player),
                        party -> party.startMatch
                                .call()
                                .onAnswer(match -> as(player, Hero.class, it -> it.play.call(match))));
    }

    final Replicas<Hero> hero(String player) {
        return cluster.keyed(Hero.keyOf(player), Hero.class);
    }

    final Replicas<Party> redParty() {
        return cluster.keyed("party/red", Party.class);
    }

    final Replicas<Chat> square() {
        return cluster.keyed("square", Chat.class);
    }

    /** What is in the bag and in the mailbox. A hero that is unloaded is read from the store. */
    final int goldOf(Replicas<Hero> hero) {
        int inLetters = hero.as(Mailbox.class).latest().letters.values().stream()
                .mapToInt(Mailbox.Letter::gold)
                .sum();
        return hero.as(Bag.class).latest().count(GOLD) + inLetters;
    }
}
