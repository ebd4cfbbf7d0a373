package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import dev.replicheck.testkit.internal.wiretap.Taps;
import io.netty.channel.Channel;

/** What each process of a node is started with: the current build of the game, the store, the checkers and the taps. */
final class NodeServices {
    /** Proves nothing in a simulation, where every node is given it. */
    static final String SECRET = "the secret of a simulated cluster";

    final SimulatedStore store;
    final ClusterWatch watch;
    final Taps taps = new Taps();

    private Game game;

    NodeServices(Game game, SimulatedStore store, ClusterWatch watch) {
        this.game = game;
        this.store = store;
        this.watch = watch;
    }

    Game game() {
        return game;
    }

    /** Changes the game while all nodes are down. Entities may then have other fields, so the checkers start afresh. */
    void redeploy(Game newBuild) {
        game = newBuild;
        watch.redeploy(GameDefinition.of(newBuild));
    }

    /** Lets the checkers and the taps read a node's new channel. */
    void opened(String node, Channel channel, boolean dialled) {
        watch.opened(node, channel, dialled);
        taps.attach(node, channel);
    }
}
