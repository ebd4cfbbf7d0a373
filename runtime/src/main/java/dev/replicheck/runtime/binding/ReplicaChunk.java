package dev.replicheck.runtime.binding;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.rpc.Rpc;
import org.jspecify.annotations.Nullable;

/**
 * A named group of replicated state: its final {@link DataSet}, {@link NetworkMap} and {@link Rpc} fields. A chunk that
 * is not attached to a replica works locally.
 */
public abstract class ReplicaChunk {
    static {
        Chunk.ACCESS.grant(ReplicaChunk.class, it -> it.core);
    }

    private final Chunk core = new Chunk(this, new Hooks());

    /** Creates a chunk that is not attached. */
    protected ReplicaChunk() {}

    /** Returns the name that identifies this kind of chunk to other nodes and in records: the class's, by default. */
    public String name() {
        return getClass().getSimpleName();
    }

    /** Returns whether this copy can write now, which a chunk that was never attached can. */
    public final boolean isPrimary() {
        return core.hasAuthority();
    }

    /** Returns whether this is attached to a replica. */
    public final boolean isAttached() {
        return core.isAttached();
    }

    /** Returns whether the entity may be handed over now. */
    protected boolean isReplicaMigratable() {
        return true;
    }

    /** Runs when this copy becomes the primary: after activation, or after {@link #readHandoverState}. */
    protected void onGainedAuthority() {}

    /** Runs when this copy has frozen for a handover, or its worker has lost its lease. Nothing can be written here. */
    protected void onLostAuthority() {}

    /** Writes state that is not replicated but must follow the primary: at most 65,535 bytes. */
    protected void writeHandoverState(ByteWriter out) {}

    /** Reads all that {@link #writeHandoverState} wrote, on the worker that won the handover. */
    protected void readHandoverState(ByteReader in) {}

    private final class Hooks implements Chunk.Hooks {
        @Override
        public void run(CopyProbe.Hook hook, @Nullable Object argument) {
            switch (hook) {
                case GAINED_AUTHORITY -> onGainedAuthority();
                case LOST_AUTHORITY -> onLostAuthority();
                case WRITE_HANDOVER -> writeHandoverState((ByteWriter) requireNonNull(argument));
                case READ_HANDOVER -> readHandoverState((ByteReader) requireNonNull(argument));
                default -> throw new IllegalArgumentException("Only a behaviour has " + hook.method);
            }
        }

        @Override
        public boolean isMigratable() {
            return isReplicaMigratable();
        }
    }
}
