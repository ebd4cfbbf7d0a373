package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The core of a map, a variable or a data set. It is plain until it is prepared with its codecs, and replicates while it
 * is attached.
 */
public abstract sealed class Slot permits MapSlot, VariableSlot {
    private static final Logger LOG = LoggerFactory.getLogger(Slot.class);

    private @Nullable FieldLayout layout;
    private @Nullable Replica replica;
    private @Nullable EventQueue localEvents;
    private int id;

    public final String name() {
        return layout == null ? "a field that is not spawned yet" : layout.name();
    }

    /** Returns whether a write is accepted now, and warns if it is not. */
    public final boolean mayWrite() {
        return replica == null || replica.mayWrite(name());
    }

    public final FieldLayout layout() {
        return requireNonNull(layout);
    }

    public final int id() {
        return id;
    }

    /** Returns the field's whole state. */
    public abstract FieldData whole();

    /**
     * Decodes a body, and returns the step that applies it; so bad bytes change nothing.
     *
     * @throws MalformedDataException if the body does not fit this field
     */
    abstract Runnable stage(FieldData data, Arrival arrival);

    /** Encodes what was written before the codecs were known. */
    abstract void encodeContents();

    /** Counts all changes as published. */
    abstract void seal();

    /** Returns the most bytes that the whole state can take. */
    abstract int maxBytes();

    abstract boolean isLoose();

    abstract Viewers viewers();

    abstract Map<Bytes, byte[]> contents();

    abstract byte @Nullable [] encodeNow(Bytes key);

    abstract Listeners<?> listeners();

    String describeTraits() {
        return "";
    }

    final void prepare(FieldLayout declared) {
        if (layout != null && layout != declared) {
            throw new IllegalStateException(
                    declared.name() + " cannot be replicated: it is the same object as " + name());
        }
        layout = declared;
        encodeContents();
    }

    final void attach(Replica owner, int fieldId) {
        if (replica != null) {
            throw new IllegalStateException(name() + " is already part of " + replica.name());
        }
        replica = owner;
        id = fieldId;
        seal();
    }

    final void detach() {
        replica = null;
    }

    final boolean isPrepared() {
        return layout != null;
    }

    final @Nullable Replica replica() {
        return replica;
    }

    final boolean canWrite() {
        return replica == null || replica.canWrite();
    }

    /** Records an accepted write. */
    final void wrote(Bytes key, byte @Nullable [] value, boolean silent) {
        if (replica != null) {
            replica.probe().wrote(id, key, value, silent);
            replica.changed(layout().persisted());
        }
    }

    /** Records that a proxy changed an entry. */
    final void received(Bytes key, byte @Nullable [] value) {
        if (replica != null) {
            replica.probe().changed(id, key, value);
        }
    }

    final void handedOut(Bytes key) {
        if (replica != null && layout().values().mutable()) {
            replica.probe().handedOut(id, key);
        }
    }

    final EventQueue events() {
        if (replica != null) {
            return replica.host().events();
        }
        if (localEvents == null) {
            localEvents = new EventQueue((where, thrown) -> LOG.error("{} threw", where, thrown));
        }
        return localEvents;
    }

    /** Queues an event for the listeners of this instant. The event is made only if there are any. */
    final <E> void raise(
            Listeners<E> listeners,
            Bytes key,
            byte @Nullable [] oldValue,
            byte @Nullable [] newValue,
            Supplier<E> event) {
        Replica raisedIn = replica;
        CopyProbe probe = raisedIn == null ? CopyProbe.NONE : raisedIn.probe();
        List<Listeners<E>.Listener> subscribed = listeners.current();
        if (subscribed.isEmpty() && probe == CopyProbe.NONE) {
            return;
        }
        E made = subscribed.isEmpty() ? null : event.get();
        post(() -> {
            probe.raised(id, key, oldValue, newValue);
            if (made != null) {
                subscribed.forEach(listener -> tell(listener, key, made));
            }
        });
    }

    final void post(Runnable delivery) {
        if (replica == null) {
            events().post(delivery);
        } else {
            replica.post(delivery);
        }
    }

    final <E> void tell(Listeners<E>.Listener listener, Bytes key, E event) {
        try {
            handedOut(key);
            listener.hear(event);
        } catch (RuntimeException | AssertionError e) {
            events().failed("a listener on " + name(), e);
        }
    }
}
