package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.internal.invariant.StateInvariants;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import dev.replicheck.testkit.internal.wiretap.Taps;
import dev.replicheck.testkit.internal.wiretap.WireDescriber;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** What the parts of one cluster share. */
final class Deployment {
    /** Proves nothing in a simulation, where every node is given it. */
    static final String SECRET = "the secret of a simulated cluster";

    private final Run run;
    private final SimulatedStore store;
    private final NodeHandles roster;
    private final Taps taps = new Taps();
    private final ClusterWatch watch;
    private final List<BiConsumer<String, CopyView>> copyListeners = new ArrayList<>();
    private Game game;
    private long caughtUpAt = -1;
    private long activityThen;

    Deployment(Run run, Game game) {
        this.run = run;
        this.game = game;
        store = new SimulatedStore(run.world());
        roster = new NodeHandles();
        watch = new ClusterWatch(
                run,
                GameDefinition.of(game),
                store.contents(),
                roster::takesPart,
                (node, copy) -> copyListeners.forEach(listener -> listener.accept(node, copy)));
        run.world().trace().addDescriber(new WireDescriber(watch)::describe);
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

    NodeHandles roster() {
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

    /** Settling has ended with every copy following its authority, in a world that goes on moving. */
    void caughtUp() {
        caughtUpAt = world().now();
        activityThen = StateInvariants.ledgerOf(run).activity();
    }

    /** Whether nothing has happened since {@link #caughtUp}. That is as near to equal as such copies get. */
    boolean hasJustCaughtUp() {
        return caughtUpAt == world().now()
                && activityThen == StateInvariants.ledgerOf(run).activity();
    }

    /** Hears of each new copy and the name of its host, before any hook of the copy runs. */
    void onCopy(BiConsumer<String, CopyView> listener) {
        copyListeners.add(listener);
    }

    /** Changes the game while all nodes are down. Entities may then have other fields, so the checkers start afresh. */
    void replace(Game newBuild) {
        game = newBuild;
        watch.redeploy(GameDefinition.of(newBuild));
    }
}
