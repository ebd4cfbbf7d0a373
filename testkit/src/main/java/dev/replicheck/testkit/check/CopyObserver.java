package dev.replicheck.testkit.check;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.invariant.ObservedMaps;
import dev.replicheck.testkit.internal.run.Run;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hears what a replication layer does to one node's copy of a map, and feeds it to the invariants.
 *
 * <p>The observer reads the copy's live map itself, so call it just after the map has changed. A broken invariant
 * fails the run when the current event ends; no method throws for it.
 *
 * @param <K> keys, with value-based {@code equals}
 * @param <V> values, either immutable with value-based {@code equals}, or {@code byte[]}
 */
public interface CopyObserver<K, V> {
    /**
     * Starts to watch a host's copy of a replicated map, in place of any earlier copy there. From now on the
     * simulation checks invariants I1 to I6, and settling waits until all copies of that name are equal.
     *
     * @param name the same for every copy of one map
     * @param live the map itself, or a view of it
     */
    static <K, V> CopyObserver<K, V> of(Simulation simulation, Host host, String name, Map<K, V> live) {
        return ObservedMaps.of(Run.of(simulation)).observe(host, name, live);
    }

    /** This copy may write from now on, at the version's epoch. A higher line says that it was restored. */
    void gained(Version version);

    /** This copy may no longer write. */
    void lost();

    /** A write that put or removed this key was accepted. */
    void wrote(K key);

    /** The map as it is now is this version. Call it before sending anything that carries the version. */
    void published(Version version);

    /** This proxy has been brought to a version. The whole map is read. */
    void applied(Version version);

    /** This proxy has been brought to a version, and only these keys can have changed. */
    void applied(Version version, Collection<? extends K> keys);

    /**
     * A listener was told of a change, before or after that is reported here. Null means absent. Once a copy has raised
     * an event, each change that is reported of it must have one.
     */
    void raised(K key, @Nullable V oldValue, @Nullable V newValue);

    /** The map as it is now is being sent to a store, as this version. */
    void saving(Version version);

    /** The store has acknowledged this version, so no crash may lose it. */
    void saved(Version version);

    /**
     * This node no longer keeps the copy. From the authority that means that the map is deleted, so call {@link #lost}
     * first if another is to take over. A crash of the host is noticed without this call.
     */
    void dropped();
}
