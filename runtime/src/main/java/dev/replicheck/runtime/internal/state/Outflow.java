package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a primary's writes into versions. */
public final class Outflow {
    // Longer than a connection survives in silence, so longer than one authority's words can lag behind the next's.
    private static final long RECENT_NANOS = Duration.ofSeconds(10).toNanos();

    private final Replica replica;
    private @Nullable String sentOwner;
    private @Nullable Vec3 sentPosition;
    private long sentTick;

    Outflow(Replica replica) {
        this.replica = replica;
    }

    /** Returns whether the epoch's first publication, the whole state, is still to come. */
    public boolean isOpening() {
        return replica.version().sequence() == 0;
    }

    /** Publishes the whole state as the epoch's first version. Unsent events follow in a delta. */
    public Snapshot open(long tick) {
        replica.fields().all().forEach(Slot::seal);
        advance(tick);
        return snapshotWithRecentEvents();
    }

    /**
     * Publishes what has changed, or returns null if nothing has.
     *
     * @param settleSamples whether unreliable values go along, to make sure that the last ones arrive
     */
    public @Nullable Delta publish(long tick, boolean settleSamples) {
        List<FieldData> changes = new ArrayList<>();
        boolean allVariables = replica.fields().takeVariables(changes);
        replica.fields().takeMaps(changes);
        if (settleSamples) {
            replica.fields().takeSampled(changes);
        }
        if (changes.isEmpty()
                && !replica.events().hasUnsent()
                && Objects.equals(sentOwner, replica.owner())
                && Objects.equals(sentPosition, replica.position())) {
            return null;
        }
        EntityVersion base = replica.version();
        advance(tick);
        return new Delta(
                envelope(), base, allVariables, changes, replica.events().publish(oldestRecentTick()));
    }

    /** Returns the unreliable values that have changed since this was last asked. */
    public List<Sample> takeSamples(long tick) {
        if (replica.fields().sampled().isEmpty()) {
            return List.of();
        }
        return replica.fields().sampled().stream()
                .filter(VariableSlot::takeSample)
                .map(variable -> new Sample(replica.id(), replica.version().line(), tick, variable.whole()))
                .toList();
    }

    /** Writes the values that throttles hold back. */
    public void releaseThrottled() {
        replica.fields().variables().forEach(VariableSlot::release);
        replica.fields().sampled().forEach(VariableSlot::release);
        replica.host().events().drain();
    }

    /** Returns the whole state, for a receiver that joins. The caller has published all writes. */
    public Snapshot snapshot() {
        return snapshot(envelope(), List.of());
    }

    /** Is {@link #snapshot} for a handover, in which receivers that hold the entity must miss no event. */
    public Snapshot snapshotWithRecentEvents() {
        return snapshot(envelope(), replica.events().recent(oldestRecentTick()));
    }

    /** Returns the state with all writes so far, published or not, for a read-only view. */
    public Snapshot current() {
        return snapshot(
                new Envelope(replica.id(), replica.version(), sentTick, replica.owner(), replica.position()),
                List.of());
    }

    public Envelope envelope() {
        return new Envelope(replica.id(), replica.version(), sentTick, sentOwner, sentPosition);
    }

    /** Takes over the previous authority's recent events. */
    public void inherit(List<RpcEvent> recent) {
        replica.events().inherit(recent);
    }

    /** Sends an RPC from the authority, and returns false if this tick has no room for it. */
    boolean emit(RpcSlot rpc, Viewers viewers, boolean toGhosts, Caller caller, byte[] arguments) {
        long tick = replica.host().node().tick();
        Caller named = new Caller(caller.name(), caller.player(), 0);
        if (!rpc.route().reliable()) {
            requireNonNull(replica.authority())
                    .notice(new Notice(replica.id(), tick, rpc.id(), viewers, toGhosts, named, arguments));
            return true;
        }
        RpcEvent event =
                new RpcEvent(replica.events().nextNumber(), tick, rpc.id(), viewers, toGhosts, named, arguments);
        if (!replica.events().offer(event)) {
            return false;
        }

        replica.changed(false);
        return true;
    }

    private Snapshot snapshot(Envelope envelope, List<RpcEvent> events) {
        return new Snapshot(
                envelope,
                replica.blueprint(),
                replica.fields().whole(),
                replica.events().last(),
                events);
    }

    private void advance(long tick) {
        sentOwner = replica.owner();
        sentPosition = replica.position();
        sentTick = tick;
        replica.setVersion(replica.version().next());
        replica.probe().reached(CopyProbe.Stage.PUBLISHED);
    }

    private long oldestRecentTick() {
        return sentTick - RECENT_NANOS / replica.host().game().tickNanos();
    }
}
