package dev.replicheck.runtime.internal;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a public object to the internal one behind it, so that the public type needs no method for that. Java has
 * no friend packages; this is what the JDK does in their place. The public type {@link #grant}s the way while its class
 * is initialised, which is before any thread can hold an instance.
 *
 * @param <T> the internal type
 */
public final class Accessor<T> {
    private record Grant<T>(
            Class<?> type,
            Function<Object, ? extends T> getter,
            @Nullable Grant<T> next) {}

    private volatile @Nullable Grant<T> grants;

    @SuppressWarnings("unchecked") // The getter is given only instances of the type.
    public synchronized <P> void grant(Class<P> type, Function<P, ? extends T> getter) {
        grants = new Grant<>(type, (Function<Object, ? extends T>) getter, grants);
    }

    /** Returns what is behind the object, or null if its type has granted nothing. */
    public @Nullable T find(Object object) {
        for (Grant<T> grant = grants; grant != null; grant = grant.next) {
            if (grant.type.isInstance(object)) {
                return grant.getter.apply(object);
            }
        }
        return null;
    }

    public T get(Object object) {
        return requireNonNull(find(object));
    }
}
