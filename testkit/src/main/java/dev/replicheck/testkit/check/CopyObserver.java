package dev.replicheck.testkit.check;

import java.util.Collection;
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

    /** A listener was told of a change. Null means absent. A layer without change events never calls this. */
    void raised(K key, @Nullable V oldValue, @Nullable V newValue);

    /** The map as it is now is being sent to a store, as this version. */
    void saving(Version version);

    /** The store has acknowledged this version, so no crash may lose it. */
    void saved(Version version);

    /** This node no longer keeps the copy. A crash of its host is noticed without this call. */
    void dropped();
}
