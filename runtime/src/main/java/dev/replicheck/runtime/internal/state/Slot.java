package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.FieldData;
import java.util.List;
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

    /** Describes the field, given the public object that this is the core of. */
    abstract FieldInfo describe(Object object);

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

    /** Has a change published, and saved if the field is. */
    final void changed() {
        if (replica != null) {
            replica.changed(layout().persisted());
        }
    }

    final CopyProbe probe() {
        return replica == null ? CopyProbe.NONE : replica.probe();
    }

    final void handedOut(@Nullable Object key) {
        if (replica != null && layout().values().mutable()) {
            replica.probe().touched(id, key, CopyProbe.Touch.HANDED_OUT);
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
    final <E> void raise(Listeners<E> listeners, @Nullable Object key, Supplier<E> event) {
        List<Listeners<E>.Listener> subscribed = listeners.current();
        if (!subscribed.isEmpty()) {
            E made = event.get();
            post(() -> subscribed.forEach(listener -> tell(listener, key, made)));
        }
    }

    final void post(Runnable delivery) {
        if (replica == null) {
            events().post(delivery);
        } else {
            replica.post(delivery);
        }
    }

    final <E> void tell(Listeners<E>.Listener listener, @Nullable Object key, E event) {
        try {
            handedOut(key);
            listener.hear(event);
        } catch (RuntimeException | AssertionError e) {
            events().failed("a listener on " + name(), e);
        }
    }
}
