package dev.replicheck.runtime.binding;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.internal.state.VariableField;
import dev.replicheck.runtime.math.Vec3;
import java.util.function.BiConsumer;

/**
 * One replicated value, declared as a final field of a {@link ReplicaChunk}. Only the primary can write it. Set its
 * traits where it is declared.
 *
 * @param <T> the type of the value
 */
public final class DataSet<T> {
    static {
        ReplicatedField.ACCESS.grant(DataSet.class, it -> it.core);
    }

    private final VariableField<T> core;

    /** Creates a reliable, exact data set. */
    public DataSet(T initial) {
        core = new VariableField<>(initial, true);
    }

    /** Sends changes as datagrams. A proxy may miss values but never goes back, and the last one always arrives. */
    public DataSet<T> unreliable() {
        core.setTraits(core.traits().asUnreliable());
        return this;
    }

    /**
     * Clamps a {@code Float}, a {@code Double} or each part of a {@link Vec3} to a range and rounds it to {@code bits},
     * from 1 to 32. The primary reads the rounded value too.
     */
    public DataSet<T> quantised(double min, double max, int bits) {
        core.setTraits(core.traits().quantised(min, max, bits));
        return this;
    }

    /** Sends a number or a {@link Vec3} only when it is at least {@code threshold} from the one last sent. */
    public DataSet<T> throttled(double threshold) {
        core.setTraits(core.traits().throttled(threshold));
        return this;
    }

    /** Returns the value. */
    public T get() {
        return core.get();
    }

    /** Sets the value. On a proxy it changes nothing and logs a warning. */
    public void set(T value) {
        core.set(value);
    }

    /** Encodes and sends the value again after it was changed in place. */
    public void setDirty() {
        core.setDirty();
    }

    /** Binds a handler that runs on proxies, with each new value that arrives. */
    public Subscription onUpdate(BiConsumer<? super T, TimeContext> handler) {
        return core.subscribe(handler);
    }

    @Override
    public String toString() {
        return core.toString();
    }
}
