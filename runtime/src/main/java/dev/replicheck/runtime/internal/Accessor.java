package dev.replicheck.runtime.internal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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
    private record Grant<P, T>(Class<P> type, Function<P, ? extends T> getter) {
        T open(Object object) {
            return getter.apply(type.cast(object));
        }
    }

    private final List<Grant<?, T>> grants = new CopyOnWriteArrayList<>();

    public <P> void grant(Class<P> type, Function<P, ? extends T> getter) {
        grants.add(new Grant<>(type, getter));
    }

    /** Returns what is behind the object, or null if its type has granted nothing. */
    public @Nullable T find(Object object) {
        for (int i = 0; i < grants.size(); i++) {
            if (grants.get(i).type().isInstance(object)) {
                return grants.get(i).open(object);
            }
        }
        return null;
    }

    public T get(Object object) {
        return requireNonNull(find(object));
    }
}
