package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.Reach;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a primary has published, and how its writes since then become the next version. */
public final class PublishedState {
    private final Replica replica;
    private final EventLog events = new EventLog();
    // Variables and then maps.
    private final ReplicatedField[] reliable;
    private final VariableField<?>[] sampled;
    // Sets of reliable fields, in which those that are 64 apart share a bit.
    private long written;
    private long ofReach;
    private @Nullable String sentOwner;
    private @Nullable Vec3 sentPosition;
    private Reach sentReach = Reach.OPEN;
    private long sentTick;
    private boolean needsVersion;

    PublishedState(Replica replica) {
        this.replica = replica;
        List<ReplicatedField> variables = new ArrayList<>();
        List<ReplicatedField> maps = new ArrayList<>();
        List<VariableField<?>> unreliable = new ArrayList<>();
        for (ReplicatedField field : replica.fields) {
            if (field instanceof VariableField<?> variable && variable.traits().unreliable()) {
                unreliable.add(variable);
            } else {
                (field instanceof MapField ? maps : variables).add(field);
            }
        }
        variables.addAll(maps);
        reliable = variables.toArray(new ReplicatedField[0]);
        sampled = unreliable.toArray(new VariableField<?>[0]);
        for (int i = 0; i < reliable.length; i++) {
            reliable[i].bit = 1L << i;
            ofReach |= replica.isPartOfReach(reliable[i]) ? reliable[i].bit : 0;
        }
    }

    /** Returns whether the epoch's first publication, the whole state, is still to come. */
    public boolean isOpening() {
        return replica.version().sequence() == 0;
    }

    /** Publishes the whole state as the epoch's first version. Unsent events follow in a delta. */
    public Snapshot open(long tick) {
        for (ReplicatedField field : replica.fields) {
            field.seal();
        }
        written = 0;
        advance(tick, replica.reach(), replica.position());
        return snapshot(envelope(), true, events.recent(now()));
    }

    /**
     * Publishes what has changed, or returns null if nothing has.
     *
     * @param settleSamples whether unreliable values go along, to make sure that the last ones arrive
     */
    public @Nullable Delta publish(long tick, boolean settleSamples) {
        List<FieldData> changes = new ArrayList<>(2);
        take(reliable, written, changes);
        if (settleSamples) {
            take(sampled, -1, changes);
        }
        Reach reach = reach();
        written = 0;
        boolean readdressed = isReaddressed(reach);
        Vec3 position = replica.position();
        boolean moved = !Objects.equals(sentPosition, position);
        int calls = events.unsentCount();
        if (changes.isEmpty() && calls == 0 && !readdressed && !moved && !needsVersion) {
            return null;
        }
        needsVersion = false;
        EntityVersion base = replica.version();
        advance(tick, reach, position);
        replica.lastEvent += calls;
        if (!replica.dialect().isOwn()) {
            changes.replaceAll(replica.dialect()::outward);
        }
        Envelope news = new Envelope(
                replica.id(),
                replica.version(),
                tick,
                readdressed ? sentOwner : null,
                moved ? sentPosition : null,
                readdressed ? sentReach : Reach.OPEN);
        return new Delta(news, base, readdressed, changes, calls == 0 ? List.of() : events.publish(now()));
    }

    /**
     * Hears that a write is about to take the entity from some clients. They must not get what is written after it, yet
     * are owed the RPCs called before it, with the writes before those. So if there are any, the tick is cut here.
     */
    public void beforeShuttingOut() {
        if (events.unsentCount() > 0) {
            requireNonNull(replica.authority()).publishNow();
        }
    }

    /** Is {@link #beforeShuttingOut}, if the owner loses the entity, or fields that a call to it alone may read. */
    void beforeDisowning() {
        boolean losesFields = Arrays.stream(replica.fields).anyMatch(field -> field.viewers.equals(Viewers.OWNER));
        if (replica.owner() != null
                && (replica.reach().viewers().equals(Viewers.OWNER) || (losesFields && events.hasUnsentForChosen()))) {
            beforeShuttingOut();
        }
    }

    /** Returns whether the next publication may take the entity from some clients. */
    public boolean mayShutOutNext() {
        Reach reach = reach();
        return reach.isRestricted() && isReaddressed(reach);
    }

    /** Returns whether the entity is kept from some clients, as it was last published. */
    public boolean isRestricted() {
        return sentReach.isRestricted();
    }

    public boolean hasSamples() {
        return sampled.length > 0;
    }

    /** Returns the unreliable values that have changed since this was last asked. */
    public List<Sample> takeSamples(long tick) {
        return Arrays.stream(sampled)
                .filter(VariableField::takeSample)
                .map(variable -> new Sample(
                        replica.id(),
                        replica.version().line(),
                        replica.dialect().tag(),
                        tick,
                        replica.dialect().outward(variable.whole())))
                .toList();
    }

    /** Writes the values that throttles hold back. */
    public void releaseThrottled() {
        for (ReplicatedField field : replica.fields) {
            if (field instanceof VariableField<?> variable) {
                variable.release();
            }
        }
        replica.events.drain();
    }

    /** Returns the whole state, for a receiver that joins. The caller has published all writes. */
    public Snapshot snapshot() {
        return snapshot(envelope(), false, List.of());
    }

    /** Is {@link #snapshot} for a handover, in which receivers that hold the entity must miss no event. */
    public Snapshot snapshotWithRecentEvents() {
        return snapshot(envelope(), false, events.recent(now()));
    }

    /** Returns for how much longer each event of that snapshot counts as recent. */
    public List<Long> eventNanosLeft() {
        return events.nanosLeft(now());
    }

    /** Returns the state with all writes so far, published or not, for a read-only view. */
    public Snapshot current() {
        return snapshot(
                new Envelope(replica.id(), replica.version(), sentTick, replica.owner(), replica.position()),
                false,
                List.of());
    }

    /** Returns the position as it was last published. */
    public @Nullable Vec3 position() {
        return sentPosition;
    }

    /** Takes over the previous authority's recent events. */
    public void inherit(List<RpcEvent> recent, List<Long> nanosLeft) {
        events.inherit(recent, nanosLeft, now());
    }

    void noteWrite(ReplicatedField field) {
        written |= field.bit;
    }

    /** Makes the next publication a new version, even if it has nothing in it. */
    void forceVersion() {
        needsVersion = true;
    }

    /** Sends an RPC from the authority, and returns false if this tick has no room for it. */
    boolean emit(RpcField rpc, Viewers viewers, boolean toGhosts, Caller caller, byte[] arguments) {
        long tick = replica.host.node().tick();
        Caller named = new Caller(caller.name(), caller.player(), 0);
        if (!rpc.route().reliable()) {
            requireNonNull(replica.authority())
                    .notice(new Notice(replica.id(), tick, rpc.id(), viewers, toGhosts, named, arguments));
            return true;
        }
        RpcEvent event = new RpcEvent(
                replica.lastEvent + events.unsentCount() + 1, tick, rpc.id(), viewers, toGhosts, named, arguments);
        if (!events.offer(event)) {
            return false;
        }
        replica.changed(false);
        return true;
    }

    private Envelope envelope() {
        return new Envelope(replica.id(), replica.version(), sentTick, sentOwner, sentPosition, sentReach);
    }

    private Snapshot snapshot(Envelope envelope, boolean published, List<RpcEvent> recent) {
        return new Snapshot(
                envelope, replica.blueprint(), replica.dialect().whole(published), replica.lastEvent, recent);
    }

    private static void take(ReplicatedField[] fields, long bits, List<FieldData> changes) {
        for (int i = 0; i < fields.length; i++) {
            FieldData change = (bits >>> i & 1) == 0 ? null : fields[i].changes();
            if (change != null) {
                changes.add(change);
            }
        }
    }

    private Reach reach() {
        return (written & ofReach) != 0 || isOpening() ? replica.reach() : sentReach;
    }

    private boolean isReaddressed(Reach reach) {
        return !Objects.equals(sentOwner, replica.owner()) || !Objects.equals(sentReach, reach);
    }

    private void advance(long tick, Reach reach, @Nullable Vec3 position) {
        sentReach = reach;
        sentOwner = replica.owner();
        sentPosition = position;
        sentTick = tick;
        replica.setVersion(replica.version().next());
        replica.probe().reached(CopyProbe.Stage.PUBLISHED);
    }

    private long now() {
        return replica.host.node().now().toNanos();
    }
}
