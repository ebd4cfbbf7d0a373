package dev.replicheck.runtime;

import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.internal.state.VariableField;
import java.util.Collection;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * One replicated value, declared as a final field of a {@link NetworkBehaviour}. Every copy can read it. Only the
 * authority can write: anywhere else a write changes nothing and logs a warning. Values are never null and are compared
 * by their encoded bytes.
 *
 * @param <T> the type of the value
 */
public final class NetworkVariable<T> {
    static {
        ReplicatedField.ACCESS.grant(NetworkVariable.class, it -> it.core);
    }

    private final VariableField<T> core;

    /** Creates a variable. Clients outside its audience always see {@code initial}. */
    public NetworkVariable(T initial) {
        core = new VariableField<>(initial, false);
    }

    /** Returns the value. */
    public T get() {
        return core.get();
    }

    /**
     * Sets the value. Writing an equal value does nothing.
     *
     * @throws IllegalStateException if the value passes 65,535 bytes
     */
    public void set(T value) {
        core.set(value);
    }

    /** Is {@link #set}, but returns false without a warning where this copy cannot write or the value is too large. */
    public boolean trySet(T value) {
        return core.trySet(value);
    }

    /** Encodes and sends the value again after it was changed in place. It raises no event on the authority. */
    public void setDirty() {
        core.setDirty();
    }

    /** Listens to the old and the new value: on the authority at each write, on a proxy at each tick that changes it. */
    public Subscription onChanged(BiConsumer<? super T, ? super T> listener) {
        return core.subscribe(listener);
    }

    /**
     * Replaces the players who get this variable. It is a write.
     *
     * @throws IllegalStateException unless the field is {@code @VisibleTo(CHOSEN)}, or for more than 1,024 players
     */
    public void showTo(Collection<String> players) {
        core.showTo(players);
    }

    /**
     * Returns the value that this copy had for a tick, if that is within the history.
     *
     * @throws IllegalStateException unless the field has {@link SyncHistory}
     * @see Node#tick()
     */
    public Optional<T> valueAt(long tick) {
        return core.valueAt(tick);
    }

    @Override
    public String toString() {
        return core.toString();
    }
}
