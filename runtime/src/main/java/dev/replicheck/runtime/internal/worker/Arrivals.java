package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.call.CallRouter;
import dev.replicheck.runtime.internal.call.DurableCalls;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.handover.Handovers;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.save.Restorer;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.EarlierCall;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes in the states that reach a worker, from other workers and from the store, and tells the protocols that wait for
 * them. A newer epoch from elsewhere ends any authority here.
 */
final class Arrivals implements Upstream.Sink, Restorer.Spawns {
    private final Lease lease;
    private final GameNode node;
    private final Copies copies;
    private final Upstream upstream;
    private final Primaries primaries;
    private final Handovers handovers;
    private final CallRouter calls;
    private final DurableCalls durableCalls;
    private final Loads loads;
    private final PlayerListeners playerListeners;
    private final StartUpSpawns startUpSpawns;
    private final Assignments assignments;
    // The entities that this worker wants ghosts of, wherever they are.
    private final Set<EntityId> pins = new LinkedHashSet<>();

    Arrivals(
            Lease lease,
            GameNode node,
            Upstream upstream,
            Primaries primaries,
            Handovers handovers,
            CallRouter calls,
            DurableCalls durableCalls,
            Loads loads,
            PlayerListeners playerListeners,
            StartUpSpawns startUpSpawns,
            Assignments assignments) {
        this.lease = lease;
        this.node = node;
        this.upstream = upstream;
        this.primaries = primaries;
        this.handovers = handovers;
        this.calls = calls;
        this.durableCalls = durableCalls;
        this.loads = loads;
        this.playerListeners = playerListeners;
        this.startUpSpawns = startUpSpawns;
        this.assignments = assignments;
        copies = node.replicas();
    }

    /** Asks for a ghost of an entity wherever it is, or withdraws that. */
    void pin(EntityId id, boolean pinned) {
        if (pinned ? pins.add(id) : pins.remove(id)) {
            upstream.sendToAll(new Pin(id, pinned));
        }
    }

    @Override
    public void onSubscribed(Peer peer) {
        for (EntityId id : pins) {
            peer.send(new Pin(id, true));
        }
    }

    @Override
    public @Nullable EntityVersion versionOf(EntityId id) {
        return copies.versionOf(id);
    }

    @Override
    public void apply(Snapshot snapshot, int worker) {
        EntityId id = snapshot.envelope().id();
        handovers.yieldTo(id, worker);
        copies.apply(snapshot);
        calls.release(id);
        node.outbox().resend(id);
        loads.onArrived(id);
        startUpSpawns.onArrived(copies.get(id));
        assignments.onArrived(id);
    }

    @Override
    public void apply(Delta delta) {
        copies.apply(delta);
    }

    @Override
    public void remove(EntityId id, EntityVersion floor) {
        handovers.yieldTo(id, DirectoryMessage.GONE);
        copies.destroy(id);
        calls.release(id);
    }

    @Override
    public void onOther(Message message, int worker) {
        if (message instanceof Transfer transfer) {
            handovers.onTransfer(transfer, worker);
        } else if (message instanceof EarlierCall earlier) {
            node.outbox().adopt(earlier);
        } else if (message instanceof Result result) {
            node.outbox().onResult(result);
        } else if (!copies.applyUnreliable(message, id -> primaries.get(id) == null)) {
            throw Peer.unexpected(message);
        }
    }

    @Override
    public void spawnRestored(Replica replica, Restore grant, byte[] undeclared) {
        EntityRecord rest = undeclared.length == 0 ? null : EntityRecord.decode(undeclared);
        CallsSection underWay =
                rest == null ? CallsSection.EMPTY : CallsSection.decode(rest.section(CallsSection.NAME));
        // The new line gets new objects, so that no plain field carries anything over from the old one.
        handovers.yieldTo(grant.id(), lease.incarnation());
        copies.destroy(grant.id());
        copies.add(replica);
        Primary primary = primaries.begin(
                replica,
                grant.line(),
                grant.epoch(),
                rest == null
                        ? undeclared
                        : rest.withSection(CallsSection.NAME, Bytes.NONE).encode());
        primary.inheritDurableCalls(underWay);
        durableCalls.resume(primary);
        node.probe().moment(Moments.RESTORE, replica.name());
        loads.activate(primary, () -> {
            copies.activate(replica.entity());
            if (rest != null) {
                playerListeners.catchUp(primary, rest);
            }
        });
        calls.release(grant.id());
        startUpSpawns.onArrived(copies.get(grant.id()));
        assignments.onArrived(grant.id());
    }

    @Override
    public @Nullable Entity create(EntityId id) {
        return loads.create(id);
    }

    @Override
    public void onNotRestored(EntityId id, String owner) {
        loads.onFailed(id);
        assignments.onNotRestored(id, owner);
    }
}
