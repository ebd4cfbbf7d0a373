package dev.replicheck.runtime;

import org.jspecify.annotations.Nullable;

/**
 * One key of a {@link NetworkMap} changed.
 *
 * @param kind how it changed
 * @param key the key
 * @param oldValue null if the key was added
 * @param newValue null if the key was removed
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public record MapChange<K, V>(
        Kind kind, K key, @Nullable V oldValue, @Nullable V newValue) {
    /** The ways in which a key changes. */
    public enum Kind {
        /** It was absent. */
        ADDED,
        /** It has another value. */
        UPDATED,
        /** It is now absent. */
        REMOVED
    }

    @Override
    public String toString() {
        return kind + " " + key + ": "
                + switch (kind) {
                    case ADDED -> newValue;
                    case UPDATED -> oldValue + " -> " + newValue;
                    case REMOVED -> oldValue;
                };
    }
}
