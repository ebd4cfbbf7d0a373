package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.state.EventQueue.Delivery;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The core of a map, a variable or a data set, with its listeners. It is plain until it is prepared with its codecs, and
 * replicates while it is attached.
 */
public abstract sealed class ReplicatedField permits MapField, VariableField {
    public static final Accessor<ReplicatedField> ACCESS = new Accessor<>();

    private static final Logger LOG = LoggerFactory.getLogger(ReplicatedField.class);

    private static final Listener[] NO_LISTENERS = {};

    /** The most bytes that the whole state can take. */
    final int maxBytes;

    @Nullable
    Replica replica;

    int id;
    // Stands for it in its PublishedState.
    long bit;
    boolean mutable;
    // Whether the next publication has it even if its contents are the same.
    boolean resend;
    // What it held when it was prepared, which is also what a client outside the audience holds.
    byte[] defaultBytes = Bytes.NONE;
    Viewers viewers = Viewers.EVERYONE;
    // Replaced at each change, so that an event can keep those who were subscribed at its write.
    Listener[] listeners = NO_LISTENERS;

    private @Nullable FieldLayout layout;
    private @Nullable EventQueue localEvents;
    private boolean showsToChosen;

    ReplicatedField(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Returns the core of a {@link NetworkMap}, a {@link NetworkVariable} or a {@link DataSet}. */
    public static ReplicatedField of(Object field) {
        return ACCESS.get(field);
    }

    public final String name() {
        return layout == null ? "a field that is not spawned yet" : layout.name();
    }

    /** Returns whether a write is accepted now, and warns if it is not. */
    public final boolean mayWrite() {
        if (replica != null) {
            replica.host.requireOwnThread();
        }
        return canWrite() || requireNonNull(replica).mayWrite(name());
    }

    public final FieldLayout layout() {
        return requireNonNull(layout);
    }

    /** Returns the field's whole state, as it is sent. */
    public abstract FieldData whole();

    /** Returns the field's whole state, as it is saved. */
    public FieldData saved() {
        return whole();
    }

    /** Puts what was {@link #saved} into a copy that is loading, or throws {@link MalformedDataException}. */
    public void restore(FieldKind kind, Viewers savedViewers, byte[] body) {
        stage(new FieldData(id, kind, savedViewers, body), 0, true).run();
    }

    public final void showTo(Collection<String> players) {
        if (!showsToChosen) {
            throw new IllegalStateException(
                    isPrepared()
                            ? name() + " needs @VisibleTo(Audience.CHOSEN) to be shown to chosen players"
                            : "An audience cannot be chosen in a constructor: do it in the spawn's initialiser");
        }
        Viewers chosen = Viewers.checked(players, name());
        if (mayWrite() && !chosen.equals(viewers)) {
            viewers = chosen;
            resend = true;
            changed();
        }
        if (canWrite()) {
            probe().showedTo(id, players);
        }
    }

    /** Returns the net changes since the last seal, or null if there are none, and counts them as published. */
    abstract @Nullable FieldData changes();

    /**
     * Decodes a body, and returns the step that applies it; so bad bytes change nothing. Every copy makes one for every
     * change, so it is no lambda, which a cold JVM makes by a native call.
     *
     * @param newLine whether the state may have gone back
     * @throws MalformedDataException if the body does not fit this field
     */
    abstract Runnable stage(FieldData data, long tick, boolean newLine);

    /** Encodes what was written before the codecs were known. */
    abstract void encodeContents();

    /** Returns the whole state of a field that has never been written. */
    abstract FieldData blank();

    /** Counts all changes as published. */
    abstract void seal();

    /** Describes the field, given the public object that this is the core of. */
    final DeclaredField describe(Object object) {
        FieldLayout declared = layout();
        DataSetTraits traits = this instanceof VariableField<?> variable ? variable.traits() : DataSetTraits.EXACT;
        DataSetTraits.Quantiser steps = traits.quantiser();
        return new DeclaredField(
                id,
                declared.name(),
                declared.field(),
                object,
                declared.keys(),
                this instanceof VariableField<?> variable ? requireNonNull(variable.type) : declared.values(),
                defaultBytes,
                traits.unreliable(),
                steps == null ? null : new DeclaredField.Rounding(steps.min(), steps.max(), steps.bits()),
                traits.threshold(),
                maxBytes);
    }

    final void prepare(FieldLayout declared) {
        if (layout != null && layout != declared) {
            throw new IllegalStateException(
                    declared.name() + " cannot be replicated: it is the same object as " + name());
        }
        layout = declared;
        mutable = declared.values().mutable();
        viewers = Viewers.of(declared.audience(), List.of());
        showsToChosen = viewers.scope() == Viewers.Scope.CHOSEN;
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

    final boolean isPrepared() {
        return layout != null;
    }

    final boolean canWrite() {
        return replica == null || replica.canWrite();
    }

    /** Takes the chosen players that came with a value. A client is told none. */
    final void receiveViewers(FieldData data) {
        if (showsToChosen && data.viewers().scope() == Viewers.Scope.CHOSEN) {
            viewers = data.viewers();
        }
    }

    /** Has a change published, and saved if the field is. */
    final void changed() {
        if (replica != null) {
            replica.published().noteWrite(this);
            replica.changed(layout().persisted());
        }
    }

    final CopyProbe probe() {
        return replica == null ? CopyProbe.NONE : replica.probe;
    }

    /** Ends a write that game code made: tells the probe, and then the listeners. */
    final void wrote(@Nullable Object key, @Nullable Object value) {
        probe().wrote(id, key, value);
        events().drain();
    }

    final void received(@Nullable Object key) {
        if (replica != null) {
            replica.probe.touched(id, key, CopyProbe.Touch.RECEIVED);
        }
    }

    final void handedOut(@Nullable Object key) {
        if (mutable && replica != null) {
            replica.probe.touched(id, key, CopyProbe.Touch.HANDED_OUT);
        }
    }

    final EventQueue events() {
        if (replica != null) {
            return replica.events;
        }
        if (localEvents == null) {
            localEvents = new EventQueue((where, thrown) -> LOG.error("{} threw", where, thrown));
        }
        return localEvents;
    }

    /** Adds a listener. One added while there is a replica ends with it, since the hooks would add it again. */
    final Listener listen(Object code) {
        Listener listener = new Listener(requireNonNull(code, "listener"));
        listeners = Arrays.copyOf(listeners, listeners.length + 1);
        listeners[listeners.length - 1] = listener;
        return listener;
    }

    final void replicaEnded() {
        for (Listener listener : listeners) {
            if (listener.endsWithReplica) {
                listener.cancel();
            }
        }
    }

    /** Queues an event for the listeners of this instant. It is dropped if the replica goes first. */
    final void raise(@Nullable Object key, Object first, @Nullable Object second) {
        Replica source = replica;
        Listener[] audience = listeners;
        Delivery delivery = new Delivery() {
            @Override
            public void run() {
                if (source == null || !source.isGone()) {
                    for (Listener listener : audience) {
                        listener.hear(key, first, second);
                    }
                }
            }
        };
        if (source == null) {
            events().post(delivery);
        } else {
            source.post(delivery);
        }
    }

    /** One subscription. */
    final class Listener implements Subscription {
        private final boolean endsWithReplica = replica != null && replica.isOpen();
        // A map's Consumer, or else a BiConsumer. Null once it is cancelled.
        private @Nullable Object code;

        Listener(Object code) {
            this.code = code;
        }

        @SuppressWarnings("unchecked") // A field raises only what its listeners take.
        void hear(@Nullable Object key, Object first, @Nullable Object second) {
            try {
                if (mutable) {
                    handedOut(key);
                }
                if (code != null && second == null) {
                    ((Consumer<Object>) code).accept(first);
                } else if (code != null) {
                    ((BiConsumer<Object, Object>) code).accept(first, second);
                }
            } catch (Throwable e) {
                events().failed("a listener on " + name(), e);
            }
        }

        @Override
        public void cancel() {
            if (code != null) {
                code = null;
                Listener[] rest = new Listener[listeners.length - 1];
                int count = 0;
                for (Listener other : listeners) {
                    if (other != this) {
                        rest[count++] = other;
                    }
                }
                listeners = rest;
            }
        }
    }
}
