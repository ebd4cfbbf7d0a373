package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import java.util.Map;
import java.util.TreeMap;

/** One host's copy of a map called "board", which a test moves by hand. */
public final class Board {
    public final Map<String, Integer> map = new TreeMap<>();
    public final CopyObserver<String, Integer> observer;

    public Board(Simulation sim, String host) {
        observer = CopyObserver.of(sim, sim.host(host), "board", map);
    }

    /** A copy on "server" with authority at epoch 1, which has published nothing. */
    public static Board server(Simulation sim) {
        return new Board(sim, "server").gain(Version.of(1, 0), Map.of());
    }

    public Board write(String key, Integer value) {
        map.compute(key, (same, old) -> value);
        observer.wrote(key);
        return this;
    }

    public Board publish(long epoch, long sequence) {
        observer.published(Version.of(epoch, sequence));
        return this;
    }

    public Board apply(long epoch, long sequence, Map<String, Integer> state) {
        replace(state);
        observer.applied(Version.of(epoch, sequence));
        return this;
    }

    public Board gain(Version version, Map<String, Integer> state) {
        replace(state);
        observer.gained(version);
        return this;
    }

    public Board save(long epoch, long sequence) {
        observer.saving(Version.of(epoch, sequence));
        observer.saved(Version.of(epoch, sequence));
        return this;
    }

    private void replace(Map<String, Integer> state) {
        map.clear();
        map.putAll(state);
    }
}
