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
import java.util.ArrayList;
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

    private @Nullable FieldLayout layout;
    private @Nullable Replica replica;
    private @Nullable EventQueue localEvents;
    // Replaced at each change, so that an event can keep those who were subscribed at its write.
    private List<Listener> listeners = List.of();
    private Viewers viewers = Viewers.EVERYONE;
    private boolean mutable;
    private int id;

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
        if (viewers.scope() != Viewers.Scope.CHOSEN) {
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
        Listener listener = new Listener(requireNonNull(code, "listener"), replica != null && replica.isOpen());
        listeners = new ArrayList<>(listeners);
        listeners.add(listener);
        return listener;
    }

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

    final @Nullable Replica replica() {
        return replica;
    }

    final boolean canWrite() {
        return replica == null || replica.canWrite();
    }

    final Viewers viewers() {
        return viewers;
    }

    /** Takes the chosen players that came with a value. A client is told none. */
    final void receiveViewers(Viewers shownTo) {
        if (viewers.scope() == Viewers.Scope.CHOSEN && shownTo.scope() == Viewers.Scope.CHOSEN) {
            viewers = shownTo;
        }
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
        if (mutable && replica != null) {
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

    final int listenerCount() {
        return listeners.size();
    }

    final void replicaEnded() {
        for (Listener listener : listeners) {
            if (listener.endsWithReplica) {
                listener.cancel();
            }
        }
    }

    /** Queues an event for the listeners of this instant. */
    final void raise(@Nullable Object key, E event) {
        post(new Delivery(listeners, key, event));
    }

    /** Queues an event for the listener that was added last. */
    final void raiseToNewest(@Nullable Object key, E event) {
        post(new Delivery(List.of(listeners.get(listeners.size() - 1)), key, event));
    }

    private void post(Delivery delivery) {
        if (replica == null) {
            events().post(delivery);
        } else {
            replica.post(delivery);
        }
    }

    /** One subscription. */
    private final class Listener implements Subscription {
        private final Consumer<? super E> code;
        private final boolean endsWithReplica;
        private boolean cancelled;

        Listener(Consumer<? super E> code, boolean endsWithReplica) {
            this.code = code;
            this.endsWithReplica = endsWithReplica;
        }

        void hear(E event) {
            if (!cancelled) {
                code.accept(event);
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
            listeners = new ArrayList<>(listeners);
            listeners.remove(this);
        }
    }

    /** An event on its way to listeners. It is dropped if the replica that raised it goes first. */
    private final class Delivery implements Runnable {
        private final @Nullable Replica source = replica;
        private final List<Listener> audience;
        private final @Nullable Object key;
        private final E event;

        Delivery(List<Listener> audience, @Nullable Object key, E event) {
            this.audience = audience;
            this.key = key;
            this.event = event;
        }

        @Override
        public void run() {
            if (source != null && source.isGone()) {
                return;
            }
            for (int i = 0; i < audience.size(); i++) {
                try {
                    handedOut(key);
                    audience.get(i).hear(event);
                } catch (Throwable e) {
                    events().failed("a listener on " + name(), e);
                }
            }
        }
    }
}
