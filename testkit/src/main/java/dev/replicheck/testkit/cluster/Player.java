package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.testkit.internal.cluster.PlayerSpec;
import java.util.function.Supplier;

/**
 * How a player joins. It is immutable: each method returns a changed copy.
 *
 * <p>Settling does not wait for a refused client that has a protocol, a build or a device of its own, nor for one
 * that the game itself has refused or kicked.
 */
public interface Player {
    /** A player who joins as {@link Cluster#join(String)} would. */
    static Player named(String name) {
        return PlayerSpec.named(name);
    }

    /** Shows these to the game's login check. Without any, it is shown an empty string. */
    default Player credentials(String proof) {
        return credentials(() -> proof);
    }

    /** Shows what {@code latest} gives at each dial. */
    Player credentials(Supplier<String> latest);

    /** Dials only these gateways, the first one first. */
    Player via(Server... gateways);

    /** Uses these links in place of the cluster's. */
    Player links(LinkProfile profile);

    /** Speaks this version of the protocol. */
    Player protocol(int version);

    /** Runs another build of the game. Once it has been admitted, being refused later fails settling. */
    Player game(Game otherBuild);

    /** Joins from a further host of this name, which is also the client's name. It has a token of its own. */
    Player device(String hostName);

    /** Presents the token of another client, as the same player's second device would. */
    Player tokenOf(Client other);
}
