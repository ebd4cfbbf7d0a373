package dev.replicheck.runtime;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.rpc.Rpc;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A component whose own final fields replicate: its {@link NetworkMap}s, {@link NetworkVariable}s and {@link Rpc}s,
 * private and inherited ones too. One instance exists on each node that holds the entity.
 */
public abstract class NetworkBehaviour extends Component {
    static {
        Chunk.ACCESS.grant(NetworkBehaviour.class, it -> it.core);
    }

    private final Chunk core = new Chunk(this, new Hooks());

    /** Creates a behaviour that is not spawned yet. Until it is, its fields work locally. */
    protected NetworkBehaviour() {}

    /** Returns whether this copy can write now. */
    public final boolean hasAuthority() {
        return core.hasAuthority();
    }

    /** Returns the node that this copy lives on. It is known from activation on. */
    public final Node node() {
        return core.node();
    }

    /** Returns {@link #node} as a worker, and throws {@link IllegalStateException} on a client. */
    public final WorkerNode worker() {
        if (node() instanceof WorkerNode worker) {
            return worker;
        }
        throw new IllegalStateException("This copy of " + entity().name() + " is on the client " + node().name());
    }

    /** Returns a reference to this entity, which can be stored in replicated fields and sent in RPCs. */
    public final <T extends Component> EntityRef<T> ref() {
        return new EntityRef<>(entity().id());
    }

    /** Returns the entity's binding, which holds its owner and its epoch. */
    public final NetBindingComponent binding() {
        return entity().get(NetBindingComponent.class);
    }

    /** Returns the player who owns the entity. */
    public final Optional<String> owner() {
        return binding().owner();
    }

    /** Is {@link NetBindingComponent#whenSaved}. */
    public final PendingSave whenSaved() {
        return binding().whenSaved();
    }

    /**
     * Returns timers that end when this copy ceases to be the authority, so start them in {@link #onGainedAuthority}. On
     * a proxy, starting one is ignored as a write is.
     */
    public final Timers timers() {
        return core.timers();
    }

    /** Runs once on each copy, with the state loaded. On the authority it also runs after each restore. */
    protected void onNetworkSpawn() {}

    /** Runs once on each copy, last. Nothing can be written here. */
    protected void onNetworkDespawn() {}

    /** Runs when this copy becomes the authority: after {@link #onNetworkSpawn}, or {@link #readHandoverState}. */
    protected void onGainedAuthority() {}

    /**
     * Runs once after each {@link #onGainedAuthority}, however the authority ends: by a handover, a despawn, a stop or a
     * lost lease. Nothing can be written here.
     */
    protected void onLostAuthority() {}

    /**
     * Runs on the authority with how the owner stands: first after a spawn, a restore or a change of owner, and then at
     * each change. A handover neither drops nor repeats an event.
     */
    protected void onOwnerEvent(OwnerEvent event) {}

    /** Runs at each tick on the authority. A behaviour that does not override it costs nothing per tick. */
    protected void onNetworkTick(Duration delta) {}

    /** Writes state that is not replicated but must follow the authority: at most 65,535 bytes. */
    protected void writeHandoverState(ByteWriter out) {}

    /** Reads all that {@link #writeHandoverState} wrote, on the worker that won the handover. */
    protected void readHandoverState(ByteReader in) {}

    /** Returns whether the entity may be handed over now. */
    protected boolean isReplicaMigratable() {
        return true;
    }

    private final class Hooks implements Chunk.Hooks {
        @Override
        public void run(CopyProbe.Hook hook, @Nullable Object argument) {
            switch (hook) {
                case SPAWN -> onNetworkSpawn();
                case DESPAWN -> onNetworkDespawn();
                case GAINED_AUTHORITY -> onGainedAuthority();
                case LOST_AUTHORITY -> onLostAuthority();
                case TICK -> onNetworkTick((Duration) requireNonNull(argument));
                case OWNER_EVENT -> onOwnerEvent((OwnerEvent) requireNonNull(argument));
                case WRITE_HANDOVER -> writeHandoverState((ByteWriter) requireNonNull(argument));
                case READ_HANDOVER -> readHandoverState((ByteReader) requireNonNull(argument));
            }
        }

        @Override
        public boolean isMigratable() {
            return isReplicaMigratable();
        }
    }
}
