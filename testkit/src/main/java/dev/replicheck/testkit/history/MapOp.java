package dev.replicheck.testkit.history;

import org.jspecify.annotations.Nullable;

/**
 * An operation of {@link Model#map}. Null stands for the value of a key that is absent.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public sealed interface MapOp<K, V> permits MapAccess {
    /** Answers the key's value. */
    static <K, V> MapOp<K, V> get(K key) {
        return new MapAccess<>(key, new RegisterAccess<>(RegisterAccess.Kind.READ, null, null));
    }

    /** Sets the key's value, and answers nothing. */
    static <K, V> MapOp<K, V> put(K key, V value) {
        return new MapAccess<>(key, new RegisterAccess<>(RegisterAccess.Kind.WRITE, null, value));
    }

    /** Removes the key, and answers nothing. */
    static <K, V> MapOp<K, V> remove(K key) {
        return new MapAccess<>(key, new RegisterAccess<>(RegisterAccess.Kind.WRITE, null, null));
    }

    /** Sets the key's value if it is the expected one, and answers whether it was. */
    static <K, V> MapOp<K, V> compareAndSet(K key, @Nullable V expected, @Nullable V value) {
        return new MapAccess<>(key, new RegisterAccess<>(RegisterAccess.Kind.COMPARE_AND_SET, expected, value));
    }
}
