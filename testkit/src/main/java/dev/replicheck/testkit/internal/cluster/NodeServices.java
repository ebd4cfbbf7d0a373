package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import dev.replicheck.testkit.internal.wiretap.Taps;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** What each process of a node is started with: the builds of the game, the store, the checkers and the taps. */
final class NodeServices {
    /** Proves nothing in a simulation, where every node is given it. */
    static final String SECRET = "the secret of a simulated cluster";

    final SimulatedStore store;
    final ClusterWatch watch;
    final Taps taps = new Taps();

    /** For each client that is to lie, what makes a new connection of its own do so. */
    final Map<String, Function<HostStream, LyingClient>> liars = new HashMap<>(0);

    /** The nodes whose process has, or is about to have, another store than the cluster's. */
    final Map<String, SimulatedStore> wrongStores = new HashMap<>(0);

    final Builds builds;
    final Deploys deploys;

    NodeServices(Builds builds, SimulatedStore store, ClusterWatch watch, Deploys deploys) {
        this.builds = builds;
        this.deploys = deploys;
        this.store = store;
        this.watch = watch;
    }
}
