package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.Timers;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls the game code of a copy's chunks. A hook that throws is reported, and the others still run. */
public final class ReplicaHooks {
    private final Replica replica;
    private final List<Chunk> chunks;
    // The chunks from the first of these to before the second have run onGainedAuthority, and are owed onLostAuthority.
    private int firstLeading;
    private int endOfLeading;
    private @Nullable AuthorityTimers timers;

    ReplicaHooks(Replica replica, List<Chunk> chunks) {
        this.replica = replica;
        this.chunks = chunks;
    }

    public void gainedAuthority() {
        firstLeading = 0;
        endOfLeading = 0;
        while (endOfLeading < chunks.size() && !replica.isGone()) {
            run(chunks.get(endOfLeading++), "onGainedAuthority", ChunkHooks::gainedAuthority);
        }
    }

    public void lostAuthority() {
        while (firstLeading < endOfLeading) {
            run(chunks.get(firstLeading++), "onLostAuthority", ChunkHooks::lostAuthority);
        }
    }

    public boolean hearsOwner() {
        return chunks.stream().anyMatch(chunk -> chunk.layout().hearsOwner());
    }

    public void ownerEvent(OwnerEvent event) {
        for (Chunk chunk : chunks) {
            if (chunk.layout().hearsOwner() && replica.canWrite() && !replica.isDespawning()) {
                run(chunk, "onOwnerEvent", hooks -> hooks.ownerEvent(event));
            }
        }
    }

    public boolean ticks() {
        return chunks.stream().anyMatch(chunk -> chunk.layout().ticks());
    }

    public void tick(Duration delta) {
        for (Chunk chunk : chunks) {
            if (chunk.layout().ticks() && replica.canWrite() && !replica.isDespawning()) {
                run(chunk, "onNetworkTick", hooks -> hooks.tick(delta));
            }
        }
    }

    /** Returns the name of a chunk that refuses a handover, or null if none does. */
    public @Nullable String unmigratableChunk() {
        for (Chunk chunk : chunks) {
            if (!chunk.hooks().isMigratable()) {
                return chunk.layout().name();
            }
        }
        return null;
    }

    /** Returns each chunk's handover state. It throws what a hook throws, since a handover must not drop state. */
    public List<byte[]> writeHandoverState() {
        List<byte[]> states = new ArrayList<>();
        for (Chunk chunk : chunks) {
            ByteWriter out = new ByteWriter();
            chunk.hooks().writeHandover(out);
            if (out.size() > ValueType.MAX_BYTES) {
                throw new ValueTooLargeException(
                        "The handover state of " + chunk.layout().name() + " takes " + out.size()
                                + " bytes, which passes the limit of " + ValueType.MAX_BYTES);
            }
            states.add(out.toByteArray());
        }
        states.addAll(replica.dialect().carriedHandoverStates());
        return states;
    }

    public void readHandoverState(List<byte[]> written) {
        List<byte[]> states = replica.dialect().takeHandoverStates(written, chunks.size());
        for (int i = 0; i < chunks.size() && !replica.isGone(); i++) {
            ByteReader in = new ByteReader(states.get(i));
            run(chunks.get(i), "readHandoverState", hooks -> readHandover(hooks, in));
        }
    }

    /** Another build may have written more than this one reads, or nothing at all. */
    private void readHandover(ChunkHooks hooks, ByteReader in) {
        boolean foreign = replica.dialect().arrivedForeign();
        boolean empty = in.remaining() == 0;
        try {
            hooks.readHandover(in);
        } catch (MalformedDataException e) {
            if (!foreign || !empty) {
                throw e;
            }
        }
        if (!foreign) {
            in.requireEnd();
        }
    }

    Timers timers() {
        if (timers == null) {
            timers = new AuthorityTimers(replica);
        }
        return timers;
    }

    void cancelTimers() {
        if (timers != null) {
            timers.cancelAll();
        }
    }

    void spawned() {
        for (Chunk chunk : chunks) {
            if (!replica.isGone()) {
                run(chunk, "onNetworkSpawn", ChunkHooks::spawned);
            }
        }
    }

    /** Runs the last hooks, which are the only ones that a copy runs once it is gone. */
    void despawned() {
        lostAuthority();
        chunks.forEach(chunk -> run(chunk, "onNetworkDespawn", ChunkHooks::despawned));
    }

    private void run(Chunk chunk, String hook, Consumer<ChunkHooks> code) {
        Replica outer = replica.host().enterHookOf(replica);
        try {
            code.accept(chunk.hooks());
        } catch (Throwable e) {
            replica.host().events().failed(chunk.layout().name() + "." + hook + " of '" + replica.name() + "'", e);
        } finally {
            replica.host().enterHookOf(outer);
        }
    }
}
