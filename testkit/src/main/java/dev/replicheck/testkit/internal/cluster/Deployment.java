package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.internal.probe.ClusterWatch;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** What the parts of one cluster share. */
final class Deployment {
    /** Proves nothing in a simulation, where every node is given it. */
    static final String SECRET = "the secret of a simulated cluster";

    private final Run run;
    private final SimulatedStore store;
    private final Roster roster;
    private final Taps taps;
    private final Expectations expectations;
    private final List<BiConsumer<String, CopyView>> copyListeners = new ArrayList<>();
    private Game game;
    private ClusterWatch watch;

    Deployment(Run run, Game game) {
        this.run = run;
        this.game = game;
        store = new SimulatedStore(run.world());
        roster = new Roster();
        taps = new Taps(run, roster);
        expectations = new Expectations(roster);
        watch = newWatch(run, game, expectations, copyListeners);
    }

    Run run() {
        return run;
    }

    World world() {
        return run.world();
    }

    SimulatedStore store() {
        return store;
    }

    Roster roster() {
        return roster;
    }

    Taps taps() {
        return taps;
    }

    Game game() {
        return game;
    }

    ClusterWatch watch() {
        return watch;
    }

    /** The watch, to ask about convergence at this instant. */
    ClusterWatch judge() {
        expectations.refresh(Cores.of(game));
        return watch;
    }

    /** Hears of each new copy and the name of its host, before any hook of the copy runs. */
    void onCopy(BiConsumer<String, CopyView> listener) {
        copyListeners.add(listener);
    }

    /** Changes the game while all nodes are down. Entities may then have other fields, so the checkers start afresh. */
    void replace(Game newBuild) {
        game = newBuild;
        watch.forgetAll();
        watch = newWatch(run, newBuild, expectations, copyListeners);
    }

    private static ClusterWatch newWatch(
            Run run, Game game, Expectations expectations, List<BiConsumer<String, CopyView>> listeners) {
        ClusterWatch watch = new ClusterWatch(run, game.tickPeriod(), expectations);
        watch.onCopy((node, copy) -> listeners.forEach(listener -> listener.accept(node, copy)));
        return watch;
    }
}
