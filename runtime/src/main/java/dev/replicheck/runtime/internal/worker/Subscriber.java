package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** A gateway or another worker that follows this worker's entities. */
final class Subscriber implements PeerListener {
    final Peer peer;
    final ServerHello hello;
    /** The entities whose changes it gets. */
    final Set<EntityId> held = new HashSet<>();
    /** The entities for which it is owed a snapshot or a despawn. This, not a queue of bytes, is what a slow one costs. */
    final Set<EntityId> owed = new LinkedHashSet<>();

    final Set<EntityId> pinned = new HashSet<>();
    boolean synced;

    private final Worker worker;

    Subscriber(Worker worker, Peer peer, ServerHello hello) {
        this.worker = worker;
        this.peer = peer;
        this.hello = hello;
    }

    boolean wants(Primary primary, boolean holdsIt) {
        return !hello.worker()
                || worker.membership.placement().ghosts(hello.name(), primary.replica.position(), holdsIt)
                || pinned.contains(primary.id());
    }

    /** Notes a debt if the subscriber holds what it should not, or lacks what it should hold. */
    void review(Primary primary) {
        boolean holdsIt = held.contains(primary.id());
        if (wants(primary, holdsIt) != holdsIt) {
            owe(primary.id());
        }
    }

    /** Leaves out a publication that the subscriber has no room for. */
    void skip(Primary primary) {
        worker.moment(Moments.RESYNC, primary.replica.name());
        owe(primary.id());
    }

    private void owe(EntityId id) {
        owed.add(id);
        worker.node.ticker().request();
    }

    @Override
    public void onMessage(Message message) {
        if (message instanceof Call call) {
            worker.calls.dispatch(call);
        } else if (message instanceof Want want) {
            if (worker.primaries.get(want.id()) == null) {
                // Behind any despawn that waits for the end of the tick.
                worker.publisher.sendLater(this, new NotMine(want.id()));
            } else {
                held.add(want.id());
                owe(want.id());
            }
        } else if (message instanceof Pin pin) {
            onPin(pin);
        } else {
            throw Peer.unexpected(message);
        }
    }

    @Override
    public void onWritable() {
        if (!owed.isEmpty()) {
            worker.node.ticker().request();
        }
    }

    @Override
    public void onClosed() {
        worker.publisher.remove(this);
    }

    private void onPin(Pin pin) {
        if (pin.pinned()) {
            pinned.add(pin.id());
        } else {
            pinned.remove(pin.id());
        }
        Primary primary = worker.primaries.get(pin.id());
        if (primary != null) {
            review(primary);
        }
    }
}
