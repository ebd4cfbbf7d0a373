package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import org.jspecify.annotations.Nullable;

/** Applies other workers' publications to this one's copies. A newer epoch from elsewhere ends any authority here. */
final class Ghosts implements Upstream.Sink {
    private final Worker worker;

    Ghosts(Worker worker) {
        this.worker = worker;
    }

    @Override
    public void introduce(Challenge challenge, Peer peer) {
        worker.credentials.answer(challenge, peer, true, worker.membership.incarnation());
    }

    @Override
    public void onSubscribed(Peer peer) {
        worker.node.pins().forEach(id -> peer.send(new Pin(id, true)));
    }

    @Override
    public @Nullable EntityVersion versionOf(EntityId id) {
        return worker.node.versionOf(id);
    }

    @Override
    public void apply(Snapshot snapshot) {
        EntityId id = snapshot.envelope().id();
        worker.handovers.yieldTo(id, worker.upstream.sourceOf(id));
        worker.node.apply(snapshot);
        worker.calls.release(id);
        worker.node.outbox().resend(id);
    }

    @Override
    public void apply(Delta delta) {
        worker.node.apply(delta);
    }

    @Override
    public void remove(EntityId id, EntityVersion floor) {
        worker.handovers.yieldTo(id, DirectoryMessage.GONE);
        Replica ghost = worker.node.replica(id);
        if (ghost != null) {
            ghost.destroy();
        }
        worker.calls.release(id);
    }

    @Override
    public void onOther(Message message, int sender) {
        if (message instanceof Transfer transfer) {
            worker.handovers.onTransfer(transfer, sender);
        } else if (message instanceof Result result) {
            worker.node.outbox().onResult(result);
        } else if (!worker.node.applyUnreliable(message)) {
            throw Peer.unexpected(message);
        }
    }
}
