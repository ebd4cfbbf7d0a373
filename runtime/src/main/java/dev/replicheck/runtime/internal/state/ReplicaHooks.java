package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.Timers;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe.Hook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls the game code of a copy's chunks. A hook that throws is reported, and the others still run. */
public final class ReplicaHooks {
    private final Replica replica;
    private final Chunk[] chunks;
    private Chunk @Nullable [] ticking;
    // The chunks from the first of these to before the second have run onGainedAuthority, and are owed onLostAuthority.
    private int firstLeading;
    private int endOfLeading;
    private @Nullable AuthorityTimers timers;

    ReplicaHooks(Replica replica, Chunk[] chunks) {
        this.replica = replica;
        this.chunks = chunks;
    }

    public void gainedAuthority() {
        firstLeading = 0;
        endOfLeading = 0;
        while (endOfLeading < chunks.length && !replica.isGone()) {
            run(chunks[endOfLeading++], Hook.GAINED_AUTHORITY, null);
        }
    }

    public void lostAuthority() {
        while (firstLeading < endOfLeading) {
            run(chunks[firstLeading++], Hook.LOST_AUTHORITY, null);
        }
    }

    public boolean hearsOwner() {
        for (Chunk chunk : chunks) {
            if (chunk.layout().hearsOwner()) {
                return true;
            }
        }
        return false;
    }

    public void ownerEvent(OwnerEvent event) {
        for (Chunk chunk : chunks) {
            if (chunk.layout().hearsOwner() && replica.canWrite() && !replica.isDespawning()) {
                run(chunk, Hook.OWNER_EVENT, event);
            }
        }
    }

    public boolean ticks() {
        return ticking().length > 0;
    }

    public void tick(Duration delta) {
        for (Chunk chunk : ticking()) {
            if (replica.canWrite() && !replica.isDespawning()) {
                run(chunk, Hook.TICK, delta);
            }
        }
    }

    /** Returns the name of a chunk that refuses a handover, or null if none does. */
    public @Nullable String unmigratableChunk() {
        for (Chunk chunk : chunks) {
            if (!chunk.isMigratable()) {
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
            chunk.runHook(Hook.WRITE_HANDOVER, out);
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
        List<byte[]> states = replica.dialect().takeHandoverStates(written, chunks.length);
        for (int i = 0; i < chunks.length && !replica.isGone(); i++) {
            run(chunks[i], Hook.READ_HANDOVER, new ByteReader(states.get(i)));
        }
    }

    /** Another build may have written more than this one reads, or nothing at all. */
    private void readHandover(Chunk chunk, ByteReader in) {
        boolean foreign = replica.dialect().arrivedForeign();
        boolean empty = in.remaining() == 0;
        try {
            chunk.runHook(Hook.READ_HANDOVER, in);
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
            if (chunk.holder() instanceof NetworkBehaviour && !replica.isGone()) {
                run(chunk, Hook.SPAWN, null);
            }
        }
    }

    /** Runs the last hooks, which are the only ones that a copy runs once it is gone. */
    void despawned() {
        lostAuthority();
        for (Chunk chunk : chunks) {
            if (chunk.holder() instanceof NetworkBehaviour) {
                run(chunk, Hook.DESPAWN, null);
            }
        }
    }

    private Chunk[] ticking() {
        if (ticking == null) {
            List<Chunk> found = new ArrayList<>();
            for (Chunk chunk : chunks) {
                if (chunk.layout().ticks()) {
                    found.add(chunk);
                }
            }
            ticking = found.toArray(new Chunk[0]);
        }
        return ticking;
    }

    private void run(Chunk chunk, Hook hook, @Nullable Object argument) {
        ReplicaHost host = replica.host;
        Replica outer = host.enterHookOf(replica);
        try {
            if (argument instanceof ByteReader in) {
                readHandover(chunk, in);
            } else {
                chunk.runHook(hook, argument);
            }
        } catch (Throwable e) {
            replica.events.failed(chunk.layout().name() + "." + hook.method + " of '" + replica.name() + "'", e);
        } finally {
            host.enterHookOf(outer);
        }
    }
}
