package dev.replicheck.runtime.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Placement;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.backlog.MergedDelta;
import dev.replicheck.runtime.internal.backlog.SendQueue;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.PublishedState;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A gateway or another worker that follows this worker's entities: which of them it holds, and what it is owed. One that
 * falls behind costs a {@link SendQueue}, not a queue of bytes.
 */
final class Subscriber {
    private enum State {
        /** It has yet to be sent all that was due when it connected. */
        SYNCING,
        /** It may be owed something. */
        BEHIND,
        FOLLOWING
    }

    final Peer peer;
    final ServerHello hello;
    private final NodeLoop loop;
    private final Ticker ticker;
    private final Primaries primaries;
    private final Placement placement;
    // For each entity, the place of its last snapshot among those of this connection.
    private final Map<EntityId, Long> held = new HashMap<>();
    // On a gateway's stream, where each entity's audience was last stated.
    private final Map<EntityId, Long> addressedAt = new HashMap<>();
    private final SendQueue<EntityId> backlog = new SendQueue<>();
    private final Set<EntityId> toReview = new LinkedHashSet<>();
    private final Set<EntityId> pinned = new HashSet<>();
    private State state = State.SYNCING;
    private long snapshotsSent;

    Subscriber(NodeLoop loop, Ticker ticker, Primaries primaries, Placement placement, Peer peer, ServerHello hello) {
        this.loop = loop;
        this.ticker = ticker;
        this.primaries = primaries;
        this.placement = placement;
        this.peer = peer;
        this.hello = hello;
    }

    boolean holds(EntityId id) {
        return held.containsKey(id);
    }

    boolean isBehind() {
        if (state == State.BEHIND && backlog.isEmpty() && toReview.isEmpty()) {
            state = State.FOLLOWING;
        }
        return state != State.FOLLOWING;
    }

    /** Sends an epoch's first publication. */
    void open(Primary primary, byte[] snapshot) {
        EntityId id = primary.id();
        // The previous authority's ghosts are not known here, so any that may exist are kept.
        if (!wants(primary, primary.replica().version().epoch() > 1) && !holds(id)) {
            return;
        }
        if (peer.isCongested()) {
            held.putIfAbsent(id, 0L);
            skip(primary);
        } else {
            sendChanges(id);
            sendWhole(id, snapshot);
        }
    }

    void update(Primary primary, Delta delta, byte[] frame) {
        EntityId id = primary.id();
        boolean holdsIt = holds(id);
        boolean owesNothing = state == State.FOLLOWING || backlog.isEmpty();
        if (holdsIt && (owesNothing || !backlog.owesWhole(id))) {
            // Whole states go out only at a tick's end, so while some wait the deltas must leave room for them.
            if ((owesNothing || !backlog.hasChanges())
                    && ((owesNothing && !peer.isPaced()) ? !peer.isCongested() : peer.hasRoom())) {
                if (!owesNothing) {
                    backlog.sentChanges(frame.length);
                }
                sendState(id, frame, delta.readdressed());
            } else if (delta.readdressed() && backlog.hasEvents(id)) {
                // Merged, those RPCs would go to an audience that they were not called for.
                skip(primary);
            } else {
                fallBehind();
                backlog.owe(id, delta, MergedDelta.DECODE);
                if (backlog.isOverfull()) {
                    tryToSendChanges(id);
                }
                for (EntityId shed = backlog.shed(); shed != null; shed = backlog.shed()) {
                    skip(requireNonNull(primaries.get(shed)));
                }
            }
        }
        review(primary, holdsIt);
    }

    /** Sends what may be lost. It takes the stream until a gateway is known to have read who may hold the entity. */
    void sendUnreliably(Primary primary, byte[] frame) {
        EntityId id = primary.id();
        if (hello.worker() || !primary.replica().published().isRestricted()) {
            peer.sendUnreliably(frame);
        } else if (!backlog.owesWhole(id) && !backlog.owesChanges(id)) {
            if (addressedAt.getOrDefault(id, 0L) <= peer.bytesAcknowledged()) {
                peer.sendUnreliably(frame);
            } else if (peer.isWritable()) {
                peer.sendFrame(frame);
            }
        }
    }

    /** Has the tick's end see to it if the subscriber holds what it should not, or lacks what it should hold. */
    void review(List<Primary> some) {
        for (Primary primary : some) {
            review(primary, holds(primary.id()));
        }
    }

    private void review(Primary primary, boolean holdsIt) {
        if (wants(primary, holdsIt) != holdsIt) {
            fallBehind();
            toReview.add(primary.id());
            ticker.request();
        }
    }

    void resync(Want want) {
        if (Objects.requireNonNullElse(held.putIfAbsent(want.id(), 0L), 0L) <= want.snapshotsSeen()) {
            fallBehind();
            backlog.oweWhole(want.id());
            ticker.request();
        }
    }

    void pin(Pin pin) {
        if (pin.pinned()) {
            pinned.add(pin.id());
        } else {
            pinned.remove(pin.id());
        }
    }

    /** Stops sending an entity, after its last changes, and returns whether the subscriber held it. */
    boolean forget(EntityId id) {
        sendChanges(id);
        backlog.takeWhole(id);
        toReview.remove(id);
        addressedAt.remove(id);
        return held.remove(id) != null;
    }

    /** Sends an entity's changes out of turn, and returns false if the connection is too far behind for that. */
    boolean tryToSendChanges(EntityId id) {
        if (peer.isCongested()) {
            return false;
        }
        sendChanges(id);
        return true;
    }

    /** Sends the changes that are owed, for as long as the subscriber keeps up. */
    void sendChanges() {
        while (backlog.hasChanges() && peer.hasRoom()) {
            sendChanges(requireNonNull(backlog.longestChanged()));
        }
    }

    /** Sends all that is owed, for as long as the subscriber keeps up. Every write must have been published. */
    void catchUp() {
        for (EntityId id : toReview) {
            Primary primary = primaries.get(id);
            if (primary != null && !wants(primary, holds(id))) {
                withdraw(primary);
            } else if (primary != null && !holds(id)) {
                backlog.oweWhole(id);
            }
        }
        toReview.clear();
        // Changes fill the connection between ticks, so whole states take their share even if it is not writable.
        while (!backlog.isEmpty()) {
            EntityId whole = backlog.bulkInTurn();
            if (whole != null && (peer.hasRoom() || (backlog.isBulkBehind() && !peer.isCongested()))) {
                payWhole(whole);
            } else if (whole == null && peer.hasRoom()) {
                sendChanges(requireNonNull(backlog.longestChanged()));
            } else {
                break;
            }
        }
        if (state == State.SYNCING && backlog.bulkCount() == 0) {
            state = State.BEHIND;
            peer.send(new Synced());
        }
    }

    private void payWhole(EntityId id) {
        backlog.takeWhole(id);
        Primary primary = primaries.get(id);
        if (primary != null && wants(primary, holds(id))) {
            PublishedState published = primary.replica().published();
            loop.check(!published.isOpening(), "a snapshot is of a published state", id);
            sendWhole(id, Wire.frame(published.snapshot()));
        } else if (primary != null) {
            withdraw(primary);
        }
    }

    private void withdraw(Primary primary) {
        sendChanges(primary.id());
        if (held.remove(primary.id()) != null) {
            peer.send(new Despawn(primary.id(), primary.replica().version()));
        }
    }

    private void sendWhole(EntityId id, byte[] snapshot) {
        backlog.takeWhole(id);
        backlog.sentBulk(snapshot.length);
        held.put(id, ++snapshotsSent);
        sendState(id, snapshot, true);
    }

    private void sendState(EntityId id, byte[] frame, boolean statesAudience) {
        peer.sendFrame(frame);
        if (statesAudience && !hello.worker()) {
            addressedAt.put(id, peer.bytesSent());
        }
    }

    private void sendChanges(EntityId id) {
        Delta changes = state == State.FOLLOWING ? null : backlog.takeChanges(id);
        if (changes != null) {
            byte[] frame = Wire.frame(changes);
            backlog.sentChanges(frame.length);
            sendState(id, frame, changes.readdressed());
        }
    }

    private void fallBehind() {
        state = state == State.SYNCING ? state : State.BEHIND;
    }

    private void skip(Primary primary) {
        loop.probe().moment(Moments.RESYNC, primary.replica().name());
        fallBehind();
        backlog.oweWhole(primary.id());
        ticker.request();
    }

    private boolean wants(Primary primary, boolean holdsIt) {
        return !hello.worker()
                || placement.ghosts(hello.name(), primary.replica().position(), holdsIt)
                || pinned.contains(primary.id());
    }
}
