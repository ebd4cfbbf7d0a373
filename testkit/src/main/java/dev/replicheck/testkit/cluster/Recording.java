package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.MapChange;
import java.util.List;
import org.assertj.core.api.AssertProvider;

/**
 * The events that one field has raised, node by node.
 *
 * @param <E> the type of events
 */
public interface Recording<E> extends AssertProvider<RecordingAssert<E>> {
    /** The event of a key that was absent. */
    static <K, V> MapChange<K, V> added(K key, V value) {
        return new MapChange<>(MapChange.Kind.ADDED, key, null, value);
    }

    /** The event of a key that has another value. */
    static <K, V> MapChange<K, V> updated(K key, V oldValue, V newValue) {
        return new MapChange<>(MapChange.Kind.UPDATED, key, oldValue, newValue);
    }

    /** The event of a key that is now absent. */
    static <K, V> MapChange<K, V> removed(K key, V oldValue) {
        return new MapChange<>(MapChange.Kind.REMOVED, key, oldValue, null);
    }

    /** The events on a node so far, in order, over all the copies that it has held. */
    List<E> on(GameNode node);

    /** The nodes that have held a copy since the recording began. */
    List<GameNode> nodes();

    /** Forgets the events so far, and goes on recording. */
    void clear();
}
