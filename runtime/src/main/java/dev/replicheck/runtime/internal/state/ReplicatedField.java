package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The core of a map, a variable or a data set, with its listeners. It is plain until it is prepared with its codecs, and
 * replicates while it is attached.
 *
 * @param <E> the type of its events
 */
public abstract sealed class ReplicatedField<E> permits MapField, VariableField {
    public static final Accessor<ReplicatedField<?>> ACCESS = new Accessor<>();

    private static final Logger LOG = LoggerFactory.getLogger(ReplicatedField.class);

    private static final Listener<?>[] NO_LISTENERS = {};

    @Nullable
    Replica replica;

    int id;
    // Stands for it in its PublishedState.
    long bit;
    boolean mutable;
    Viewers viewers = Viewers.EVERYONE;
    // Replaced at each change, so that an event can keep those who were subscribed at its write.
    Listener<?>[] listeners = NO_LISTENERS;

    private @Nullable FieldLayout layout;
    private @Nullable EventQueue localEvents;
    private boolean showsToChosen;

    /** Returns the core of a {@link NetworkMap}, a {@link NetworkVariable} or a {@link DataSet}. */
    public static ReplicatedField<?> of(Object field) {
        return ACCESS.get(field);
    }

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
            announceViewers();
            changed();
        }
        if (canWrite()) {
            probe().showedTo(id, players);
        }
    }

    /** Adds a listener. One added while there is a replica ends with it, since the hooks would add it again. */
    public Subscription subscribe(Consumer<? super E> code) {
        return addListener(code);
    }

    /** Returns the net changes since the last seal, or null if there are none, and counts them as published. */
    abstract @Nullable FieldData changes();

    /**
     * Decodes a body, and returns the step that applies it; so bad bytes change nothing.
     *
     * @param newLine whether the state may have gone back
     * @throws MalformedDataException if the body does not fit this field
     */
    abstract Runnable stage(FieldData data, long tick, boolean newLine);

    /** Returns the step that puts the field back to its default, on a client that may not see it. */
    abstract Runnable stageHidden(long tick);

    /** Has the field in the next publication even if its contents are the same, since its audience travels with it. */
    abstract void announceViewers();

    /** Encodes what was written before the codecs were known. */
    abstract void encodeContents();

    /** Returns the whole state of a field that has never been written. */
    abstract FieldData blank();

    /** Counts all changes as published. */
    abstract void seal();

    /** Returns the most bytes that the whole state can take. */
    abstract int maxBytes();

    /** Describes the field, given the public object that this is the core of. */
    abstract DeclaredField describe(Object object);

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

    final void detach() {
        replica = null;
    }

    final int id() {
        return id;
    }

    final boolean isPrepared() {
        return layout != null;
    }

    final boolean canWrite() {
        return replica == null || replica.canWrite();
    }

    /** Takes the chosen players that came with a value. A client is told none. */
    final void receiveViewers(Viewers shownTo) {
        if (showsToChosen && shownTo.scope() == Viewers.Scope.CHOSEN) {
            viewers = shownTo;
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
        return replica == null ? CopyProbe.NONE : replica.probe();
    }

    final void received(@Nullable Object key) {
        if (replica != null) {
            replica.probe().touched(id, key, CopyProbe.Touch.RECEIVED);
        }
    }

    final void handedOut(@Nullable Object key) {
        if (mutable && replica != null) {
            replica.probe().touched(id, key, CopyProbe.Touch.HANDED_OUT);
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

    final Listener<E> addListener(Consumer<? super E> code) {
        Listener<E> listener = new Listener<>(this, requireNonNull(code, "listener"));
        Listener<?>[] more = new Listener<?>[listeners.length + 1];
        System.arraycopy(listeners, 0, more, 0, listeners.length);
        more[listeners.length] = listener;
        listeners = more;
        return listener;
    }

    final void replicaEnded() {
        for (Listener<?> listener : listeners) {
            if (listener.endsWithReplica) {
                listener.cancel();
            }
        }
    }

    /** Queues an event for the listeners of this instant. */
    final void raise(@Nullable Object key, E event) {
        Listener<?>[] audience = listeners;
        Delivery delivery = new Delivery(this) {
            @Override
            public void run() {
                if (isDue()) {
                    for (Listener<?> listener : audience) {
                        tell(listener, key, event);
                    }
                }
            }
        };
        if (replica == null) {
            events().post(delivery);
        } else {
            replica.post(delivery);
        }
    }

    /** One subscription. */
    static final class Listener<E> implements Subscription {
        private final ReplicatedField<E> field;
        private final boolean endsWithReplica;
        // Null once it is cancelled.
        private @Nullable Consumer<? super E> code;

        Listener(ReplicatedField<E> field, Consumer<? super E> code) {
            this.field = field;
            this.code = code;
            endsWithReplica = field.replica != null && field.replica.isOpen();
        }

        @Override
        public void cancel() {
            if (code != null) {
                code = null;
                Listener<?>[] rest = new Listener<?>[field.listeners.length - 1];
                int count = 0;
                for (Listener<?> other : field.listeners) {
                    if (other != this) {
                        rest[count++] = other;
                    }
                }
                field.listeners = rest;
            }
        }
    }

    /** Events on their way to listeners. */
    abstract static class Delivery implements Runnable {
        /** The one behind it in its {@link EventQueue}. */
        @Nullable
        Delivery next;

        private final ReplicatedField<?> field;
        private final @Nullable Replica source;

        Delivery(ReplicatedField<?> field) {
            this.field = field;
            this.source = field.replica;
        }

        /** An event is dropped if the replica that raised it goes first. */
        final boolean isDue() {
            return source == null || !source.isGone();
        }

        @SuppressWarnings("unchecked") // The listener and the event are those of one field.
        final void tell(Listener<?> listener, @Nullable Object key, Object event) {
            try {
                if (field.mutable) {
                    field.handedOut(key);
                }
                if (listener.code != null) {
                    ((Consumer<Object>) listener.code).accept(event);
                }
            } catch (Throwable e) {
                field.events().failed("a listener on " + field.name(), e);
            }
        }
    }
}
