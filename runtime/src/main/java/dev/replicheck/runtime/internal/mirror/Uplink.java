package dev.replicheck.runtime.internal.mirror;

import dev.replicheck.runtime.internal.link.Dialer;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Switchboard;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import java.util.List;

/** A subscription to one worker's entities. */
final class Uplink implements Dialer.Listener {
    private final Upstream upstream;
    private final Member worker;
    private final Dialer dialer;
    private boolean synced;

    Uplink(Upstream upstream, Switchboard switchboard, Member worker) {
        this.upstream = upstream;
        this.worker = worker;
        dialer = new Dialer(switchboard, worker.name(), List.of(worker.address()), this);
    }

    Dialer dialer() {
        return dialer;
    }

    String name() {
        return worker.name();
    }

    /** Returns whether the worker has sent all that it had when this connection opened. */
    boolean isSynced() {
        return synced;
    }

    @Override
    public void onMessage(Message message) {
        Peer peer = dialer.peer();
        if (message instanceof Challenge challenge) {
            upstream.sink().introduce(challenge, peer);
        } else if (message instanceof Welcome) {
            peer.admit();
            peer.useDatagrams(worker.address());
            upstream.sink().onSubscribed(peer);
        } else if (message instanceof Synced) {
            synced = true;
        } else {
            upstream.receive(message, worker.incarnation(), peer);
        }
    }

    @Override
    public void onClosed() {
        synced = false;
        upstream.lostTouchWith(worker.incarnation());
    }
}
