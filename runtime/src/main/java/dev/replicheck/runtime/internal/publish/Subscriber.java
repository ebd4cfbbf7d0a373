package dev.replicheck.runtime.internal.publish;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Placement;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.PublishedState;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A gateway or another worker that follows this worker's entities: which of them it holds, and which it is owed. One
 * that falls behind costs an entry for each entity, not a queue of bytes. It is skipped, and gets snapshots when it reads.
 */
final class Subscriber {
    private enum State {
        /** It has yet to be sent all that was due when it connected. */
        SYNCING,
        FOLLOWING
    }

    final Peer peer;
    final ServerHello hello;
    private final NodeLoop loop;
    private final Ticker ticker;
    private final Placement placement;
    private final Set<EntityId> held = new HashSet<>();
    // Those for which it is owed a snapshot or a despawn.
    private final Set<EntityId> owed = new LinkedHashSet<>();
    private final Set<EntityId> pinned = new HashSet<>();
    private State state = State.SYNCING;

    Subscriber(NodeLoop loop, Ticker ticker, Placement placement, Peer peer, ServerHello hello) {
        this.loop = loop;
        this.ticker = ticker;
        this.placement = placement;
        this.peer = peer;
        this.hello = hello;
    }

    boolean holds(EntityId id) {
        return held.contains(id);
    }

    boolean isBehind() {
        return state == State.SYNCING || !owed.isEmpty();
    }

    /** Sends an epoch's first publication. */
    void open(Primary primary, byte[] snapshot) {
        // The previous authority's ghosts are not known here, so any that may exist are kept.
        boolean mayHoldIt = primary.replica().version().epoch() > 1;
        if ((wants(primary, mayHoldIt) || holds(primary.id())) && sendOrSkip(primary, snapshot)) {
            owed.remove(primary.id());
            held.add(primary.id());
        }
    }

    void update(Primary primary, byte[] delta) {
        if (holds(primary.id())) {
            sendOrSkip(primary, delta);
        }
        review(primary);
    }

    /** Notes a debt if the subscriber holds what it should not, or lacks what it should hold. */
    void review(Primary primary) {
        boolean holdsIt = holds(primary.id());
        if (wants(primary, holdsIt) != holdsIt) {
            owe(primary.id());
        }
    }

    void resync(EntityId id) {
        held.add(id);
        owe(id);
    }

    void pin(Pin pin) {
        if (pin.pinned()) {
            pinned.add(pin.id());
        } else {
            pinned.remove(pin.id());
        }
    }

    /** Stops sending an entity, and returns whether the subscriber held it. */
    boolean forget(EntityId id) {
        owed.remove(id);
        return held.remove(id);
    }

    /** Sends what is owed, for as long as the subscriber keeps up. Every write must have been published. */
    void catchUp(Primaries primaries) {
        Iterator<EntityId> next = owed.iterator();
        while (next.hasNext() && peer.isWritable()) {
            EntityId id = next.next();
            next.remove();
            Primary primary = primaries.get(id);
            if (primary != null && wants(primary, holds(id))) {
                PublishedState published = primary.replica().published();
                loop.check(!published.isOpening(), "a snapshot is of a published state", id);
                held.add(id);
                peer.send(published.snapshot());
            } else if (primary != null && held.remove(id)) {
                peer.send(new Despawn(id, primary.replica().version()));
            }
        }
        if (state == State.SYNCING && owed.isEmpty()) {
            state = State.FOLLOWING;
            peer.send(new Synced());
        }
    }

    private boolean wants(Primary primary, boolean holdsIt) {
        return !hello.worker()
                || placement.ghosts(hello.name(), primary.replica().position(), holdsIt)
                || pinned.contains(primary.id());
    }

    private boolean sendOrSkip(Primary primary, byte[] frame) {
        if (peer.isCongested()) {
            loop.probe().moment(Moments.RESYNC, primary.replica().name());
            owe(primary.id());
            return false;
        }
        peer.sendFrame(frame);
        return true;
    }

    private void owe(EntityId id) {
        owed.add(id);
        ticker.request();
    }
}
